layout(std430, binding = 4) buffer Columns { uint words[]; } buffers[BUFFERS];

// The column must be a constant.
#define WORD(column, row) buffers[(column) / WORDS_A_BUFFER].words[(column) % WORDS_A_BUFFER * stride + (row)]
