package io.drover.dialect.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.conversation.Modality;
import io.drover.conversation.Part;
import io.drover.conversation.Turn;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.util.StringUtils;

/** Creates conversation parts from the media in a request. It never fetches a URL. */
public final class MediaPartFactory {
    private static final Pattern DATA_URL = Pattern.compile("data:([^;,]{0,200})(?:;[^;,]{0,200}){0,5}?;base64,");

    private MediaPartFactory() {}

    /** Creates a part from a data URL or a web address. */
    public static Part fromUrl(Modality modality, String url, String fileName) {
        Matcher data = DATA_URL.matcher(url);
        if (data.lookingAt()) {
            return fromBase64(data.group(1), url.substring(data.end()), fileName);
        }
        String guessed = MediaTypeFactory.getMediaType(url.split("[?#]", 2)[0])
                .map(MediaType::toString)
                .orElse(
                        switch (modality) {
                            case IMAGE -> "image/jpeg";
                            case AUDIO -> "audio/mpeg";
                            case VIDEO -> "video/mp4";
                            default -> "application/pdf";
                        });
        return new Part.Media(modality, guessed, "", url, fileName);
    }

    /** Creates a part from a data URL or bare base64, which are the two forms in which OpenAI accepts a file. */
    public static Part fromFileData(String data, String fileName) {
        return data.startsWith("data:")
                ? fromUrl(Modality.PDF, data, fileName)
                : fromBase64("application/pdf", data, fileName);
    }

    public static Part fromAudio(RequestFieldReader audio) {
        return fromBase64("audio/" + audio.requiredText("format"), audio.requiredText("data"), "");
    }

    /** Creates a part from base64 data. A text file becomes a text part, which every model accepts. */
    public static Part fromBase64(String mediaType, String base64, String fileName) {
        Modality modality = Modality.ofMediaType(mediaType);
        // Gemini's Python SDK writes the URL-safe alphabet, which no other provider reads.
        String standard = base64.replace('-', '+').replace('_', '/');
        if (modality != Modality.TEXT) {
            String type = modality == Modality.IMAGE ? MediaSignatures.imageTypeOf(standard, mediaType) : mediaType;
            return new Part.Media(modality, type, standard, "", fileName);
        }
        try {
            return new Part.Text(new String(Base64.getMimeDecoder().decode(standard), UTF_8));
        } catch (IllegalArgumentException e) {
            throw FailureKind.BAD_REQUEST.because("A text file in the request is not valid base64.");
        }
    }

    public static void requireNoMedia(Turn assistant) {
        if (!assistant.partsOfType(Part.Media.class).isEmpty()) {
            throw FailureKind.INEXPRESSIBLE.because("its provider takes no media in an assistant turn");
        }
    }

    public static CallFailure unsupported(Part.Media media) {
        return FailureKind.INEXPRESSIBLE.because("its provider takes no %s input%s"
                .formatted(
                        media.modality().label(),
                        media.url().isEmpty() ? " of type " + StringUtils.truncate(media.mediaType()) : " by URL"));
    }
}
