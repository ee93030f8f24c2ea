package io.drover.dialect.converse;

import static java.util.Map.entry;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between media types and the names that Converse has for them. */
final class ConverseMediaFormats {
    private static final Map<String, String> FORMATS = Map.ofEntries(
            entry("image/png", "png"),
            entry("image/jpeg", "jpeg"),
            entry("image/gif", "gif"),
            entry("image/webp", "webp"),
            entry("application/pdf", "pdf"),
            entry("application/msword", "doc"),
            entry("application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"),
            entry("application/vnd.ms-excel", "xls"),
            entry("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"),
            entry("video/mp4", "mp4"),
            entry("video/mpeg", "mpeg"),
            entry("video/quicktime", "mov"),
            entry("video/webm", "webm"),
            entry("video/x-matroska", "mkv"),
            entry("video/x-flv", "flv"),
            entry("video/x-ms-wmv", "wmv"),
            entry("video/3gpp", "three_gp"));

    private ConverseMediaFormats() {}

    /** Returns null if Converse takes no such media. */
    static @Nullable String formatOf(String mediaType) {
        return FORMATS.get(mediaType.replace("/jpg", "/jpeg"));
    }

    /** @param kind the first half of the media type, such as {@code image} */
    static String mediaTypeOf(String kind, String format) {
        return FORMATS.entrySet().stream()
                .filter(known ->
                        known.getValue().equals(format) && known.getKey().startsWith(kind))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(kind + "/" + format);
    }
}
