package io.drover.gateway.body;

import io.drover.common.FailureKind;
import java.util.Locale;
import org.springframework.http.HttpHeaders;

/** The {@code Content-Encoding} of a request's body. */
public enum ContentEncoding {
    IDENTITY,
    GZIP,
    ZSTD;

    /** @throws CallFailure if the body has another encoding, or more than one */
    public static ContentEncoding of(HttpHeaders headers) {
        if (!headers.containsHeader(HttpHeaders.CONTENT_ENCODING)) {
            return IDENTITY;
        }
        String named = String.join(",", headers.getOrEmpty(HttpHeaders.CONTENT_ENCODING));
        return switch (named.strip().toLowerCase(Locale.ROOT)) {
            case "", "identity" -> IDENTITY;
            case "gzip", "x-gzip" -> GZIP;
            case "zstd" -> ZSTD;
            default ->
                throw FailureKind.BAD_REQUEST.because(
                        "Drover does not read this Content-Encoding. Send the body in gzip, in zstd or uncompressed.");
        };
    }

    /** Returns the size that the body will have once it is read, or -1 if the headers do not tell. */
    public static long declaredSize(HttpHeaders headers) {
        return of(headers) == IDENTITY ? headers.getContentLength() : -1;
    }
}
