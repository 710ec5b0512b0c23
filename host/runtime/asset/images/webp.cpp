// WebP, through libwebp. Its decoder of animations reads still images too, and gives the first frame of the others.
#include <webp/demux.h>

#include <memory>

#include "runtime/asset/images/decoders.hpp"

namespace polymote::images {

Decoded decode_webp(std::string_view bytes) {
  const WebPData data{data_of(bytes), bytes.size()};
  WebPBitstreamFeatures header{};
  const VP8StatusCode status = WebPGetFeatures(data.bytes, data.size, &header);
  if (status != VP8_STATUS_OK) throw Damaged(status == VP8_STATUS_NOT_ENOUGH_DATA ? cut_short : not_an_image);
  require_size({header.width, header.height});

  const std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder(WebPAnimDecoderNew(&data, nullptr),
                                                                             WebPAnimDecoderDelete);
  WebPAnimInfo canvas{};
  uint8_t* rgba = nullptr;
  int timestamp = 0;
  if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &canvas) == 0 ||
      WebPAnimDecoderGetNext(decoder.get(), &rgba, &timestamp) == 0) {
    throw Damaged("it is cut short or damaged");
  }
  Decoded image = widen({static_cast<int>(canvas.canvas_width), static_cast<int>(canvas.canvas_height)}, rgba);
  if (WebPChunkIterator exif{}; WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder.get()), "EXIF", 1, &exif) != 0) {
    image.orientation = exif_orientation({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
    WebPDemuxReleaseChunkIterator(&exif);
  }
  return image;
}

}  // namespace polymote::images
