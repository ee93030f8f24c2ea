package io.drover.dialect.messages;

import io.drover.conversation.Usage;
import io.drover.dialect.JsonCursor;
import io.drover.dialect.ModelUsage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;

final class MessagesReplyScanner extends ReplyScanner {
    /** An advisor's reasoning is not shown, so its output cannot be told from its advice. */
    private static final int LIKELY_ADVICE_TOKENS = 2000;

    private String type = "";
    private List<UsageIteration> iterations = List.of();
    private int consultations;

    @Override
    protected StreamEventKind read(JsonCursor json) {
        type = "";
        json.members(name -> {
            switch (name) {
                case "type" -> type = json.text();
                case "usage" -> readCounts(json);
                case "model" -> readModel(json);
                case "message" -> json.members(member -> readOpening(member, json));
                case "content" -> {
                    answered();
                    readOutput(json);
                }
                case "content_block" -> {
                    answered();
                    json.member("type", () -> consultations += json.text().equals("advisor_tool_result") ? 1 : 0);
                }
                case "input_tokens" -> answered();
                case "error" -> type = json.isNull() ? type : "error";
                case "delta" ->
                    json.members(part -> {
                        if (!part.equals("type") && !part.equals("signature")) {
                            readOutput(json);
                        }
                    });
                default -> {}
            }
        });
        return switch (type) {
            case "content_block_start", "content_block_delta" -> StreamEventKind.CONTENT;
            case "message_delta" -> StreamEventKind.CLOSING;
            case "message_stop" -> StreamEventKind.TERMINAL;
            case "ping" -> StreamEventKind.PING;
            case "error" -> StreamEventKind.ERROR;
            default -> StreamEventKind.FRAMING;
        };
    }

    private void readOpening(String member, JsonCursor json) {
        answered();
        switch (member) {
            case "usage" -> readCounts(json);
            case "model" -> readModel(json);
            default -> {}
        }
    }

    /** Among the counts is the list {@code iterations}, which has the runs that the totals leave out. */
    @Override
    protected void readCounts(JsonCursor json) {
        if (json.isArray()) {
            List<UsageIteration> listed = new ArrayList<>();
            json.items(() -> listed.add(UsageIteration.read(json)));
            iterations = listed.isEmpty() ? iterations : listed;
        } else {
            super.readCounts(json);
        }
    }

    @Override
    protected Usage usage() {
        Usage usage = usageOf(this::count);
        for (UsageIteration iteration : iterations) {
            usage = iteration.is("compaction") ? usage.plus(iteration.usage()) : usage;
        }
        return usage;
    }

    /** After a fallback, the totals are those of the last model alone. */
    @Override
    public String model() {
        String model = super.model();
        for (UsageIteration iteration : iterations) {
            model = iteration.is("fallback_message") && !iteration.model().isEmpty() ? iteration.model() : model;
        }
        return model;
    }

    /** The advisor's runs, and those of a model that declined after it had written something. */
    @Override
    public List<ModelUsage> extraUsage() {
        if (iterations.isEmpty()) {
            // The list comes at the end, which a stream that is cut never reaches.
            return consultations == 0
                    ? List.of()
                    : Collections.nCopies(
                            consultations,
                            new ModelUsage("", Usage.of(usage().allInput(), LIKELY_ADVICE_TOKENS), true));
        }
        boolean fellBack = iterations.stream().anyMatch(iteration -> iteration.is("fallback_message"));
        return iterations.stream()
                .filter(iteration -> iteration.is("advisor_message")
                        || (fellBack
                                && iteration.is("message")
                                && iteration.usage().output() > 0
                                && !iteration.model().equals(model())))
                .map(iteration -> new ModelUsage(iteration.model(), iteration.usage(), false))
                .toList();
    }

    static Usage usageOf(ToLongFunction<String> count) {
        long writtenLong = count.applyAsLong("ephemeral_1h_input_tokens");
        return new Usage(
                count.applyAsLong("input_tokens"),
                count.applyAsLong("output_tokens"),
                count.applyAsLong("cache_read_input_tokens"),
                count.applyAsLong("cache_creation_input_tokens") - writtenLong,
                writtenLong);
    }
}
