/* Encodes, decodes and resizes a picture with stb, and prints a hash of each result. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#if __has_include(<stb/stb_image_resize2.h>)
#include <stb/stb_image_resize2.h>
#define resize_bytes stbir_resize_uint8_linear
#define resize_floats stbir_resize_float_linear
#else
#include <stb/stb_image_resize.h>
#define resize_bytes stbir_resize_uint8
#define resize_floats stbir_resize_float
#endif

enum { WIDTH = 701, HEIGHT = 467, PIXELS = WIDTH * HEIGHT };

static unsigned char picture[4 * PIXELS], file[16 * PIXELS], resized[16 * PIXELS];
static float radiance[4 * PIXELS], smaller[4 * PIXELS];
static int length;

static void append(void *context, void *data, int size) {
  memcpy(file + length, data, size);
  length += size;
}

static void show(const char *what, const void *data, size_t size) {
  unsigned long long hash = size;
  if (!data)
    exit(1);
  for (size_t i = 0; i < size; i++)
    hash = hash * 33 + ((const unsigned char *)data)[i];
  printf("%s %016llx\n", what, hash);
}

/* Decodes the file with each number of channels, and empties it. */
static void decode(const char *format) {
  show(format, file, length);
  for (int wanted = 1, w, h, channels; wanted <= 4; wanted++) {
    unsigned char *pixels = stbi_load_from_memory(file, length, &w, &h, &channels, wanted);
    stbi_set_flip_vertically_on_load(wanted % 2);
    show("  decoded", pixels, (size_t)w * h * wanted);
    stbi_image_free(pixels);
  }
  length = 0;
}

int main(void) {
  for (int channels = 1; channels <= 4; channels++) {
    for (int i = 0; i < channels * PIXELS; i++) {
      int x = i / channels % WIDTH, y = i / channels / WIDTH;
      picture[i] = (x * x + y * y) / (300 + 70 * (i % channels)) + (x / 32 + y / 32) % 2 * 40;
      radiance[i] = picture[i] / 64.0f;
    }
    stbi_write_png_to_func(append, 0, WIDTH, HEIGHT, channels, picture, 0), decode("png");
    stbi_write_jpg_to_func(append, 0, WIDTH, HEIGHT, channels, picture, 75 + 5 * channels), decode("jpeg");
    stbi_write_bmp_to_func(append, 0, WIDTH, HEIGHT, channels, picture), decode("bmp");
    stbi_write_tga_to_func(append, 0, WIDTH, HEIGHT, channels, picture), decode("tga");
    stbi_write_hdr_to_func(append, 0, WIDTH, HEIGHT, channels, radiance), decode("hdr");
    resize_bytes(picture, WIDTH, HEIGHT, 0, resized, 2 * WIDTH, 3 * HEIGHT / 2, 0, channels);
    show("enlarged", resized, sizeof resized);
    resize_floats(radiance, WIDTH, HEIGHT, 0, smaller, WIDTH / 3, HEIGHT / 2, 0, channels);
    show("reduced", smaller, sizeof smaller);
  }
}
