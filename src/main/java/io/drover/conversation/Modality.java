package io.drover.conversation;

import java.util.Locale;

/** A kind of input. */
public enum Modality {
    TEXT,
    IMAGE,
    AUDIO,
    VIDEO,
    PDF;

    /** Documents of any other type travel the way that PDFs do. */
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
