package io.drover.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Dialect;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Changes parts of a body, and leaves every other byte where it is, uncopied. */
public final class BodyPatcher {
    public record Span(int from, int to) {}

    public record Edit(Span span, String text) {}

    private BodyPatcher() {}

    /** {@code body} as it goes to a provider of its own dialect, where the model is named {@code upstreamModel}. */
    public static List<ByteBuffer> forProvider(
            byte[] body, RequestSummary outline, Dialect dialect, String upstreamModel) {
        String name = Json.MAPPER
                .stringNode(dialect == Dialect.GEMINI ? "models/" + upstreamModel : upstreamModel)
                .toString();
        List<Edit> edits = new ArrayList<>();
        outline.modelSpans().forEach(span -> edits.add(new Edit(span, name)));
        if (outline.usageOption() != null) {
            edits.add(outline.usageOption());
            edits.sort(Comparator.comparingInt(edit -> edit.span().from()));
        }
        List<ByteBuffer> pieces = new ArrayList<>();
        int at = 0;
        for (Edit edit : edits) {
            pieces.add(ByteBuffer.wrap(body, at, edit.span().from() - at));
            pieces.add(ByteBuffer.wrap(edit.text().getBytes(UTF_8)));
            at = edit.span().to();
        }
        pieces.add(ByteBuffer.wrap(body, at, body.length - at));
        return pieces;
    }
}
