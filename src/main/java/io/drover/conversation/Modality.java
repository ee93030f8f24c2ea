package io.drover.conversation;

import java.util.Locale;

/** A kind of input, such as text or images. */
public enum Modality {
    TEXT,
    IMAGE,
    AUDIO,
    VIDEO,
    PDF;

    /** Returns the modality of a media type. Any other type of document is treated like a PDF. */
    public static Modality ofMediaType(String mediaType) {
        return switch (mediaType.substring(0, Math.max(0, mediaType.indexOf('/')))) {
            case "image" -> IMAGE;
            case "audio" -> AUDIO;
            case "video" -> VIDEO;
            case "text" -> TEXT;
            default -> PDF;
        };
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
