/* Polymote through SDL's 2D renderer: the fireworks on the left, and the confetti on the right.
 *
 *     embed_sdl [FRAMES PICTURE.bmp]
 *
 * It runs until its window is closed. With arguments, it runs FRAMES frames of 1/60 s and saves the last. */
#include <SDL.h>
#include <math.h>
#include <polymote/draw_list.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 540, MAX_TEXTURES = 64 }; /* the size of each half of the window */

static SDL_Renderer* renderer;
static pm_host* host;

static void require(bool ok, const char* what) {
  if (ok) return;
  fprintf(stderr, "error: cannot %s. %s\n", what, SDL_GetError());
  exit(EXIT_FAILURE);
}

static void on_message(void* user, const pm_message* message) { fputs(message->report, user); }

/* ---- Drawing: copy this part ----------------------------------------------------------------------------------- */

static SDL_BlendMode custom_mode(SDL_BlendFactor source, SDL_BlendFactor destination, SDL_BlendOperation operation) {
  return SDL_ComposeCustomBlendMode(source, destination, operation, SDL_BLENDFACTOR_ONE,
                                    SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
}

static SDL_BlendMode blend_mode(const pm_material* material) {
  const SDL_BlendOperation add = SDL_BLENDOPERATION_ADD;
  switch (material->blend) {
    case PM_BLEND_ADDITIVE: return SDL_BLENDMODE_ADD;
    case PM_BLEND_MULTIPLY: return SDL_BLENDMODE_MUL;
    case PM_BLEND_PREMULTIPLIED: return custom_mode(SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, add);
    case PM_BLEND_SCREEN: return custom_mode(SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR, add);
    case PM_BLEND_SUBTRACT:
      return custom_mode(SDL_BLENDFACTOR_SRC_ALPHA, SDL_BLENDFACTOR_ONE, SDL_BLENDOPERATION_REV_SUBTRACT);
    default: return SDL_BLENDMODE_BLEND;
  }
}

static SDL_Texture* make_texture(const pm_material* material) {
  int width = (int)material->texture->width, height = (int)material->texture->height;
  const void* pixels = pm_texture_pixels(host, material->texture->id, PM_PIXELS_SRGB8 + material->blend);
  /* SDL cannot run the shader that cuts the confetti to shape, so a white strip stands in for it. */
  static const uint32_t strip[4] = {0, 0xFFFFFFFF, 0xFFFFFFFF, 0};
  const bool is_paper = SDL_strstr(material->shader_file, "paper.frag") != NULL;
  if (is_paper) pixels = strip, width = 1, height = 4;

  SDL_Texture* texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
  require(texture && pixels && SDL_UpdateTexture(texture, NULL, pixels, 4 * width) == 0, "make a texture");
  require(SDL_SetTextureBlendMode(texture, blend_mode(material)) == 0, "set a blend mode");
  SDL_SetTextureScaleMode(texture, is_paper || material->texture->nearest ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
  return texture;
}

/* Each material's texture is made once. A slot is used again when its material has gone. */
static SDL_Texture* texture_of(const pm_material* material) {
  static uint64_t ids[MAX_TEXTURES];
  static SDL_Texture* textures[MAX_TEXTURES];
  for (int i = 0; i < MAX_TEXTURES; ++i) {
    if (textures[i] && ids[i] == material->id) return textures[i];
  }
  int slot = 0;
  while (slot < MAX_TEXTURES && textures[slot] && pm_has_material(host, ids[slot])) ++slot;
  require(slot < MAX_TEXTURES, "keep so many textures");
  if (textures[slot]) SDL_DestroyTexture(textures[slot]);
  ids[slot] = material->id;
  return textures[slot] = make_texture(material);
}

/* Polymote writes SDL's own vertices. The buffers start empty, and grow until a frame fits. */
static pm_triangle_desc buffers = {.size = sizeof buffers,
                                   .vertex_size = sizeof(SDL_Vertex),
                                   .position_offset = offsetof(SDL_Vertex, position),
                                   .uv_offset = offsetof(SDL_Vertex, tex_coord),
                                   .color_offset = offsetof(SDL_Vertex, color),
                                   .relative_indices = true};

static void draw_particles(const pm_draw_desc* camera) {
  const pm_triangle_list* list = pm_build_triangles(host, camera, &buffers);
  if (list && !list->fits) {
    buffers.max_vertices = SDL_max(buffers.max_vertices, 2 * list->vertex_count);
    buffers.max_indices = SDL_max(buffers.max_indices, 2 * list->index_count);
    buffers.vertices = realloc(buffers.vertices, buffers.max_vertices * sizeof(SDL_Vertex));
    buffers.indices = realloc(buffers.indices, buffers.max_indices * sizeof(uint32_t));
    list = pm_build_triangles(host, camera, &buffers);
  }
  require(list && list->complete, "build the triangles");

  for (size_t i = 0; i < list->command_count; ++i) {
    const pm_triangle_command* command = list->commands[i];
    const SDL_Vertex* vertices = (const SDL_Vertex*)buffers.vertices + command->first_vertex;
    const int* indices = (const int*)buffers.indices + command->first_index;
    const int status = SDL_RenderGeometry(renderer, texture_of(command->material), vertices, (int)command->vertex_count,
                                          indices, (int)command->index_count);
    require(status == 0, "draw the triangles");
  }
}

/* ---- The game -------------------------------------------------------------------------------------------------- */

typedef struct Panel {
  pm_instance_id instance;
  int left;
  SDL_Color background;
  float view[16], projection[16]; /* column by column */
} Panel;

static pm_instance_id play(const char* file) {
  const pm_effect_id effect = pm_load(host, file, NULL);
  require(effect != 0, "load an effect");
  return pm_play(host, effect, &(pm_play_desc){.size = sizeof(pm_play_desc), .has_seed = true, .keep = true});
}

/* In perspective: from 82 m away, looking up at a point 23 m above the ground. */
static Panel fireworks(void) {
  const float c = cosf(-0.22F), s = sinf(-0.22F), zoom = 1 / tanf(0.72F / 2);
  return (Panel){.instance = play(EFFECT_DIR "/fireworks/fireworks.toml"),
                 .background = {4, 6, 20, 255},
                 .view = {1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, -23 * c, -23 * s - 82, 1},
                 .projection = {[0] = zoom * HEIGHT / WIDTH, [5] = zoom, [10] = -1, [11] = -1, [14] = -2}};
}

/* In 2D: the picture is 6 m high, with the origin at its centre. */
static Panel confetti(void) {
  return (Panel){.instance = play(EFFECT_DIR "/confetti/confetti.toml"),
                 .left = WIDTH,
                 .background = {36, 26, 74, 255},
                 .view = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                 .projection = {[0] = 2.0F / 6 * HEIGHT / WIDTH, [5] = 2.0F / 6, [10] = -0.01F, [15] = 1}};
}

static void draw_panel(const Panel* panel) {
  SDL_RenderSetViewport(renderer, &(SDL_Rect){panel->left, 0, WIDTH, HEIGHT});
  SDL_SetRenderDrawColor(renderer, panel->background.r, panel->background.g, panel->background.b, 255);
  SDL_RenderFillRect(renderer, NULL);
  draw_particles(&(pm_draw_desc){sizeof(pm_draw_desc), panel->view, panel->projection, WIDTH, HEIGHT,
                                 .instances = &panel->instance, .instance_count = 1});
  SDL_RenderSetViewport(renderer, NULL);
}

static void save_picture(const char* file) {
  SDL_Surface* picture = SDL_CreateRGBSurfaceWithFormat(0, 2 * WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
  require(picture && SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, picture->pixels, picture->pitch) == 0,
          "read the picture");
  require(SDL_SaveBMP(picture, file) == 0, "save the picture");
  SDL_FreeSurface(picture);
}

int main(int argc, char** argv) {
  const long frames = argc == 3 ? atol(argv[1]) : 0;
  if (argc != 1 && frames < 1) {
    fputs("usage: embed_sdl [FRAMES PICTURE.bmp]\n", stderr);
    return EXIT_FAILURE;
  }
  SDL_Window* window = NULL;
  SDL_SetHint(SDL_HINT_RENDER_VSYNC, frames > 0 ? "0" : "1");
  require(SDL_Init(SDL_INIT_VIDEO) == 0 && SDL_CreateWindowAndRenderer(2 * WIDTH, HEIGHT, 0, &window, &renderer) == 0,
          "open a window");
  SDL_SetWindowTitle(window, "Polymote in SDL");
  host = pm_create_host(&(pm_host_desc){sizeof(pm_host_desc), .user = stderr, .on_message = on_message});
  require(host != NULL, "start Polymote");
  const Panel left = fireworks();
  const Panel right = confetti();

  Uint64 last = SDL_GetPerformanceCounter();
  bool open = true;
  for (long frame = 1; open; ++frame) {
    for (SDL_Event event; SDL_PollEvent(&event);) open = open && event.type != SDL_QUIT;
    const Uint64 now = SDL_GetPerformanceCounter();
    const double seconds = frames > 0 ? 1.0 / 60 : (double)(now - last) / (double)SDL_GetPerformanceFrequency();
    last = now;
    require(pm_advance(host, seconds), "advance the effects");

    draw_panel(&left);
    draw_panel(&right);
    if (frame == frames) {
      save_picture(argv[2]);
      open = false;
    }
    SDL_RenderPresent(renderer);
  }

  free(buffers.vertices);
  free(buffers.indices);
  pm_destroy_host(host);
  SDL_DestroyRenderer(renderer);
  SDL_DestroyWindow(window);
  SDL_Quit();
  return EXIT_SUCCESS;
}
