#include <fmt/format.h>
#include <libheif/heif.h>

#include <boost/endian/conversion.hpp>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/limits.hpp"
#include "lib/media/picture/decoders.hpp"
#include "lib/media/picture/png_chunks.hpp"

namespace unshimmer::media {

namespace {

template <class T, auto release>
using Owned = std::unique_ptr<T, decltype([](T* pointer) { release(pointer); })>;

void read_blocks(const heif_image_handle* handle, Metadata& metadata) {
    std::vector<heif_item_id> ids(heif_image_handle_get_number_of_metadata_blocks(handle, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(handle, nullptr, ids.data(), static_cast<int>(ids.size()));
    for (const heif_item_id id : ids) {
        std::string block(heif_image_handle_get_metadata_size(handle, id), '\0');
        if (block.size() < 4 || heif_image_handle_get_metadata(handle, id, block.data()).code != heif_error_Ok)
            continue;
        if (heif_image_handle_get_metadata_type(handle, id) == std::string_view("Exif")) {
            const std::size_t offset = boost::endian::load_big_u32(reinterpret_cast<const uchar*>(block.data()));
            metadata.exif = block.erase(0, 4 + offset);
        } else if (heif_image_handle_get_metadata_content_type(handle, id) == std::string_view("application/rdf+xml")) {
            metadata.xmp = block;
        }
    }
}

void read_colour(const heif_image_handle* handle, const heif_image* image, Metadata& metadata) {
    metadata.icc_profile.resize(heif_image_handle_get_raw_color_profile_size(handle));
    if (!metadata.icc_profile.empty()) {
        heif_image_handle_get_raw_color_profile(handle, metadata.icc_profile.data());
        return;
    }
    heif_color_profile_nclx* tags = nullptr;
    if (heif_image_handle_get_nclx_color_profile(handle, &tags).code != heif_error_Ok) {
        heif_image_get_nclx_color_profile(image, &tags);  // those of the coded stream
    }
    const Owned<heif_color_profile_nclx, heif_nclx_color_profile_free> owner(tags);
    if (!tags) return;
    const bool wide = tags->color_primaries > heif_color_primaries_unspecified;
    const bool hdr = tags->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ ||
                     tags->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG;
    if (wide || hdr) metadata.png_chunks = png_colour_tags(tags->color_primaries, tags->transfer_characteristics);
}

cv::Mat pixels_of(const heif_image_handle* handle, heif_image* image) {
    const int bits = heif_image_get_bits_per_pixel_range(image, heif_channel_interleaved);
    const int depth = bits > 8 ? CV_16U : CV_8U;
    const bool has_alpha = heif_image_handle_has_alpha_channel(handle) != 0;
    int stride = 0;
    uchar* data = heif_image_get_plane(image, heif_channel_interleaved, &stride);
    cv::Mat pixels;
    cv::Mat(heif_image_get_primary_height(image), heif_image_get_primary_width(image),
            CV_MAKETYPE(depth, has_alpha ? 4 : 3), data, stride)
        .convertTo(pixels, depth, imaging::white_of(depth) / ((1 << bits) - 1));

    heif_colorspace space = heif_colorspace_undefined;
    heif_chroma chroma = heif_chroma_undefined;
    heif_image_handle_get_preferred_decoding_colorspace(handle, &space, &chroma);
    if (chroma == heif_chroma_monochrome && !has_alpha) cv::cvtColor(pixels, pixels, cv::COLOR_RGB2GRAY);
    return pixels;
}

}  // namespace

Decoded decode_heif(const std::filesystem::path& path, std::string_view file) {
    const auto check = [&](const heif_error& error) {
        if (error.code == heif_error_Ok) return;
        const std::string_view cause = error.message;
        fail(path, fmt::format("is HEIC or AVIF that cannot be decoded ({})", cause.substr(0, cause.find('\n'))));
    };
    const Owned<heif_context, heif_context_free> context(heif_context_alloc());
    check(heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr));

    heif_image_handle* handle = nullptr;
    check(heif_context_get_primary_image_handle(context.get(), &handle));
    const Owned<heif_image_handle, heif_image_handle_release> handle_owner(handle);
    check_size(path, heif_image_handle_get_width(handle), heif_image_handle_get_height(handle));

    // libheif crops, turns and mirrors as the container says. EXIF's orientation only repeats that.
    const bool has_alpha = heif_image_handle_has_alpha_channel(handle) != 0;
    const heif_chroma layout =
        heif_image_handle_get_luma_bits_per_pixel(handle) > 8
            ? (has_alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE)
            : (has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
    heif_image* image = nullptr;
    check(heif_decode_image(handle, &image, heif_colorspace_RGB, layout, nullptr));
    const Owned<heif_image, heif_image_release> image_owner(image);

    Decoded decoded{.pixels = pixels_of(handle, image),
                    .more_pages = heif_context_get_number_of_top_level_images(context.get()) > 1};
    read_blocks(handle, decoded.metadata);
    read_colour(handle, image, decoded.metadata);
    if (heif_image_handle_get_number_of_thumbnails(handle) > 0) decoded.metadata.lost.insert("the thumbnail");
    if (heif_image_handle_get_number_of_auxiliary_images(handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA) > 0) {
        decoded.metadata.lost.insert("the depth or gain map");
    }
    return decoded;
}

}  // namespace unshimmer::media
