/* The example's test: each half of its picture must have many small things, of several colours.
 *
 *     check_picture PICTURE.bmp */
#include <SDL.h>
#include <stdbool.h>
#include <stdio.h>

static int peak(const Uint8* rgb) { return SDL_max(rgb[0], SDL_max(rgb[1], rgb[2])); }

static bool check_half(const SDL_Surface* picture, int left, const char* name) {
  const int width = picture->w / 2;
  int lit = 0, runs = 0, colours = 0;
  int by_colour[8] = {0}; /* a bit for each channel that is strong */
  for (int y = 0; y < picture->h; ++y) {
    const Uint8* rgb = (const Uint8*)picture->pixels + (ptrdiff_t)y * picture->pitch + (ptrdiff_t)3 * left;
    for (int x = 0; x < width; ++x, rgb += 3) {
      if (peak(rgb) < 150) continue;
      const int strong = peak(rgb) * 3 / 4;
      ++by_colour[(rgb[0] > strong) + 2 * (rgb[1] > strong) + 4 * (rgb[2] > strong)];
      ++lit;
      runs += x == 0 || peak(rgb - 3) < 150;
    }
  }
  for (int colour = 1; colour < 7; ++colour) colours += by_colour[colour] >= 50;
  printf("%s: %d lit pixels, in %d runs and %d colours\n", name, lit, runs, colours);
  return lit > 2000 && lit < width * picture->h / 8 && lit < 12 * runs && colours >= 3;
}

int main(int argc, char** argv) {
  SDL_Surface* file = argc == 2 ? SDL_LoadBMP(argv[1]) : NULL;
  SDL_Surface* picture = file ? SDL_ConvertSurfaceFormat(file, SDL_PIXELFORMAT_RGB24, 0) : NULL;
  if (!picture) fprintf(stderr, "error: cannot read the picture. %s\n", SDL_GetError());
  const bool good = picture && check_half(picture, 0, "fireworks") && check_half(picture, picture->w / 2, "confetti");
  SDL_FreeSurface(picture);
  SDL_FreeSurface(file);
  return good ? 0 : 1;
}
