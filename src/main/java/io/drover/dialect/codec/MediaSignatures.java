package io.drover.dialect.codec;

import java.util.Map;
import java.util.Optional;

/** Recognizes the format of media in base64 by its first bytes. */
public final class MediaSignatures {
    private static final Map<String, String> IMAGE_TYPES =
            Map.of("iVBORw0KGgo", "image/png", "/9j/", "image/jpeg", "R0lGOD", "image/gif", "UklGR", "image/webp");
    private static final Map<String, String> AUDIO_FORMATS = Map.of("UklGR", "wav", "T2dnU", "ogg", "ZkxhQ", "flac");

    private MediaSignatures() {}

    /** Corrects an image's label. OpenAI ignores the label, so its clients are careless with it, but Anthropic checks it. */
    static String imageTypeOf(String base64, String label) {
        return find(IMAGE_TYPES, base64).orElse(label);
    }

    /** MP3 is the default, because it has no single signature. */
    public static String audioFormatOf(String base64) {
        return find(AUDIO_FORMATS, base64).orElse("mp3");
    }

    private static Optional<String> find(Map<String, String> bySignature, String base64) {
        return bySignature.keySet().stream()
                .filter(base64::startsWith)
                .findFirst()
                .map(bySignature::get);
    }
}
