package io.drover.gateway.upload;

import static io.drover.fuzz.Fuzzing.bytesOf;
import static io.drover.fuzz.Fuzzing.mayRefuse;
import static io.drover.fuzz.Fuzzing.require;
import static io.drover.fuzz.Fuzzing.requireSameAtEverySplit;

import io.drover.fuzz.Fuzzing;
import java.util.Arrays;
import java.util.List;
import org.springframework.http.HttpHeaders;

/** A form has the same parts wherever its bytes are split, and the body that Drover writes of it has those parts again. */
public final class FormFuzzTarget {
    private static final String TYPE = "multipart/form-data; boundary=b";

    private FormFuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Object parts = requireSameAtEverySplit(input, pieces -> describe(parse(TYPE, pieces)));
        if (!parts.equals(Fuzzing.REFUSED)) {
            Form form = parse(TYPE, List.of(input));
            mayRefuse(() -> FormJson.of(form));
            FormBody body = new FormBody(form);
            byte[] written = bytesOf(body.read().toIterable());
            require(written.length == body.length(), "The body does not have the length that it declares");
            // Escapes can take a part's headers past their limit, and a provider needs at least one part.
            if (!form.parts().isEmpty() && input.length < 600) {
                Form again = parse(body.contentType(), List.of(written));
                require(contentsOf(again).equals(contentsOf(form)), "The written body has other parts");
            }
        }
    }

    /** The spool is never flushed, so it needs no file. */
    private static Form parse(String type, List<byte[]> pieces) {
        HttpHeaders headers = new HttpHeaders();
        headers.set(HttpHeaders.CONTENT_TYPE, type);
        FormParser parser = new FormParser(headers, new Spool(null, null, "key"), 3, 1 << 20);
        pieces.forEach(parser::feed);
        return parser.finish();
    }

    private static List<?> describe(Form form) {
        return List.of(
                form.parts().stream()
                        .map(part -> part.name() + " " + part.contentType())
                        .toList(),
                contentsOf(form));
    }

    private static List<String> contentsOf(Form form) {
        return form.parts().stream()
                .map(part -> Arrays.toString(bytesOf(part.read().toIterable())))
                .toList();
    }
}
