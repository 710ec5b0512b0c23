layout(std430, binding = 4) buffer Bank { uint words[]; } banks[BANKS];

// The column must be a constant.
#define WORD(column, row) banks[(column) / WORDS_A_BANK].words[(column) % WORDS_A_BANK * stride + (row)]
