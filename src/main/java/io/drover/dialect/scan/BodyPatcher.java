package io.drover.dialect.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Dialect;
import io.drover.dialect.json.ByteRange;
import io.drover.dialect.json.Json;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Changes parts of a body, and leaves every other byte where it is, uncopied. */
public final class BodyPatcher {
    public record Edit(ByteRange range, String text) {}

    private BodyPatcher() {}

    /** {@code body} as it goes to a provider of its own dialect, where the model is named {@code upstreamModel}. */
    public static List<ByteBuffer> forProvider(
            byte[] body, RequestSummary summary, Dialect dialect, String upstreamModel) {
        String name = Json.MAPPER
                .stringNode(dialect == Dialect.GEMINI ? "models/" + upstreamModel : upstreamModel)
                .toString();
        List<Edit> edits = new ArrayList<>();
        summary.modelRanges().forEach(span -> edits.add(new Edit(span, name)));
        if (summary.includeUsageEdit() != null) {
            edits.add(summary.includeUsageEdit());
            edits.sort(Comparator.comparingInt(edit -> edit.range().from()));
        }
        List<ByteBuffer> pieces = new ArrayList<>();
        int position = 0;
        for (Edit edit : edits) {
            pieces.add(ByteBuffer.wrap(body, position, edit.range().from() - position));
            pieces.add(ByteBuffer.wrap(edit.text().getBytes(UTF_8)));
            position = edit.range().to();
        }
        pieces.add(ByteBuffer.wrap(body, position, body.length - position));
        return pieces;
    }
}
