package io.drover.api.ui;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.DigestUtils;

/** A static file that is held in memory, both uncompressed and gzipped. */
record Asset(MediaType type, byte[] plain, byte[] gzipped, String etag) {
    /**
     * Lets the page load only its own files, and stops the browser from parsing any string as HTML.
     */
    private static final String CONTENT_SECURITY_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
                    + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'; trusted-types 'none'";

    private static final Pattern ACCEPTS_GZIP = Pattern.compile("(?i)gzip(?!\\s*;\\s*q=0(\\.0*)?$).*");

    static Asset of(MediaType type, byte[] plain) throws IOException {
        ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(gzipped)) {
            out.write(plain);
        }
        return new Asset(type, plain, gzipped.toByteArray(), "W/\"" + DigestUtils.md5DigestAsHex(plain) + "\"");
    }

    /**
     * Builds the response. Browsers revalidate the ETag on every load, so that an upgrade never
     * leaves them with a mix of old and new modules.
     */
    ResponseEntity<byte[]> toResponse(ServerHttpRequest request) {
        ResponseEntity.BodyBuilder response = ResponseEntity.ok()
                .contentType(type)
                .eTag(etag)
                .cacheControl(CacheControl.noCache())
                .varyBy(HttpHeaders.ACCEPT_ENCODING)
                .header("content-security-policy", CONTENT_SECURITY_POLICY)
                .header("x-content-type-options", "nosniff")
                .header("referrer-policy", "no-referrer");
        return request.getHeaders().getValuesAsList(HttpHeaders.ACCEPT_ENCODING).stream()
                        .anyMatch(ACCEPTS_GZIP.asMatchPredicate())
                ? response.header(HttpHeaders.CONTENT_ENCODING, "gzip").body(gzipped)
                : response.body(plain);
    }
}
