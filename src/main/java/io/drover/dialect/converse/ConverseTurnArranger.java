package io.drover.dialect.converse;

import io.drover.common.ConverseFamily;
import io.drover.common.ConverseFamily.Feature;
import io.drover.conversation.Conversation;
import io.drover.conversation.Modality;
import io.drover.conversation.Part;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.MediaPartFactory;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Applies Converse's own rules to turns that are already normalized. After the system prompt, the turns must begin with
 * the user's and alternate, and each family limits what may be in or beside a tool result.
 */
final class ConverseTurnArranger {
    private static final Part OPENING = new Part.Text("(The conversation begins.)");
    private static final Part ACKNOWLEDGEMENT = new Part.Text("(The results have arrived.)");
    private static final Part MOVED_MEDIA_NOTE = new Part.Text("(This result has a file, which follows the results.)");
    private static final Part DOCUMENT_NOTE = new Part.Text("(A document is attached.)");

    private final ConverseFamily family;
    private final ToolNameMapper toolNames;
    private final boolean offersTools;
    private final List<Turn> arranged = new ArrayList<>();

    ConverseTurnArranger(ConverseFamily family, ToolNameMapper toolNames, boolean offersTools) {
        this.family = family;
        this.toolNames = toolNames;
        this.offersTools = offersTools;
    }

    List<Turn> arrange(Conversation conversation) {
        List<Turn> messages = conversation.turnsAfterSystemPrompt();
        if (messages.get(0).role() == Turn.Role.ASSISTANT) {
            add(Turn.Role.USER, List.of(OPENING));
        }
        for (Turn turn : messages) {
            List<Part> parts = offersTools ? turn.parts() : withToolsAsText(turn.parts());
            switch (turn.role()) {
                case SYSTEM -> addInput(List.of(new Part.Text(TargetProfile.wrapInSystemTags(Part.textOf(parts)))));
                case USER -> addUserTurn(parts);
                case ASSISTANT -> {
                    MediaPartFactory.requireNoMedia(turn);
                    add(Turn.Role.ASSISTANT, parts);
                }
            }
        }
        trimPrefill();
        if (conversation.hasSystemPrompt()) {
            arranged.add(0, conversation.turns().get(0));
        }
        return arranged;
    }

    /**
     * Converse refuses tool blocks in a request without tools, so they are told in text. The reasoning that led to a
     * call is left out, because it is valid only with that call.
     */
    private List<Part> withToolsAsText(List<Part> parts) {
        boolean hasCalls = parts.stream().anyMatch(Part.ToolCall.class::isInstance);
        return parts.stream()
                .filter(part -> !(hasCalls && part instanceof Part.Reasoning))
                .flatMap(this::asText)
                .toList();
    }

    private Stream<Part> asText(Part part) {
        if (part instanceof Part.ToolCall call) {
            return Stream.of(new Part.Text(
                    "Tool call %s: %s %s".formatted(call.id(), toolNames.providerName(call.name()), call.arguments())));
        }
        if (part instanceof Part.ToolResult result) {
            String heading = (result.error() ? "Error" : "Result") + " of tool call " + result.callId() + ":";
            return Stream.concat(Stream.of(new Part.Text(heading)), result.content().stream());
        }
        return Stream.of(part);
    }

    private void addUserTurn(List<Part> parts) {
        List<Part> results = new ArrayList<>();
        List<Part> input = new ArrayList<>();
        for (Part part : parts) {
            if (part instanceof Part.ToolResult result) {
                results.add(moveRefusedMedia(result, input));
            } else {
                input.add(part);
            }
        }
        add(Turn.Role.USER, results);
        addInput(input);
    }

    /** Returns the result without the media that the model takes only outside a result, which go to {@code moved}. */
    private Part moveRefusedMedia(Part.ToolResult result, List<Part> moved) {
        List<Part> content = new ArrayList<>();
        for (Part part : result.content()) {
            boolean stays = !(part instanceof Part.Media media)
                    || (media.modality() == Modality.IMAGE && family.has(Feature.IMAGES_IN_RESULTS))
                    || (media.modality() == Modality.PDF && family.has(Feature.DOCUMENTS_IN_RESULTS));
            content.add(stays ? part : MOVED_MEDIA_NOTE);
            if (!stays) {
                moved.add(part);
            }
        }
        return new Part.ToolResult(result.callId(), content, result.error());
    }

    /** Bedrock joins adjacent user messages, so only a turn of the model can keep input apart from tool results. */
    private void addInput(List<Part> input) {
        boolean hasDocument =
                input.stream().anyMatch(part -> part instanceof Part.Media media && media.modality() == Modality.PDF);
        boolean followsResults = !arranged.isEmpty() && last().parts().get(0) instanceof Part.ToolResult;
        if (followsResults && !input.isEmpty() && (hasDocument || family.has(Feature.RESULTS_ALONE))) {
            add(Turn.Role.ASSISTANT, List.of(ACKNOWLEDGEMENT));
        }
        add(Turn.Role.USER, input);
        // A message with a document must also have text.
        if (hasDocument && last().partsOfType(Part.Text.class).isEmpty()) {
            add(Turn.Role.USER, List.of(DOCUMENT_NOTE));
        }
    }

    /** Claude refuses a prefill that ends in white space. */
    private void trimPrefill() {
        List<Part> parts = last().parts();
        if (last().role() == Turn.Role.ASSISTANT && parts.get(parts.size() - 1) instanceof Part.Text text) {
            parts.set(parts.size() - 1, new Part.Text(text.text().stripTrailing(), text.cacheControl()));
        }
    }

    private void add(Turn.Role role, List<Part> parts) {
        if (!arranged.isEmpty() && last().role() == role) {
            last().parts().addAll(parts);
        } else if (!parts.isEmpty()) {
            arranged.add(new Turn(role, new ArrayList<>(parts)));
        }
    }

    private Turn last() {
        return arranged.get(arranged.size() - 1);
    }
}
