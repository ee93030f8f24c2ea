package io.drover.dialect.converse;

import io.drover.conversation.Part;
import io.drover.conversation.Tool;
import io.drover.dialect.codec.HostedToolSteps;
import io.drover.dialect.codec.MediaPartFactory;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads Converse's content blocks. A block has no type, and the name of its only member says what it is. */
final class ConverseBlockReader {
    private static final Set<String> TEXT_FORMATS = Set.of("txt", "md", "csv", "html");

    private ConverseBlockReader() {}

    static List<Part> read(RequestFieldReader block) {
        if (block.has("toolUse")) {
            RequestFieldReader use = block.object("toolUse");
            return List.of(
                    isHostedStep(use)
                            ? HostedToolSteps.asText(use)
                            : new Part.ToolCall(
                                    use.requiredText("toolUseId"),
                                    Tool.Name.of(use.requiredText("name")),
                                    use.has("input") ? use.take("input").toString() : ""));
        }
        if (block.has("toolResult")) {
            RequestFieldReader result = block.object("toolResult");
            return List.of(
                    isHostedStep(result)
                            ? HostedToolSteps.asText(result)
                            : new Part.ToolResult(
                                    result.requiredText("toolUseId"),
                                    result.parts("content", ConverseBlockReader::readContent),
                                    result.text("status").equals("error")));
        }
        if (block.has("reasoningContent")) {
            return ReasoningEnvelope.unwrap(
                    Json.text(block.take("reasoningContent").path("reasoningText"), "signature"));
        }
        return readContent(block);
    }

    /** Only the call and the result of a tool that Bedrock ran itself have a type of their own. */
    private static boolean isHostedStep(RequestFieldReader step) {
        return !step.text("type").matches("|tool_use|tool_result");
    }

    /** Reads a block that may also be inside a tool result. */
    private static List<Part> readContent(RequestFieldReader block) {
        if (block.has("text")) {
            return List.of(new Part.Text(block.text("text")));
        }
        for (String name : List.of("json", "searchResult")) {
            if (block.has(name)) {
                return List.of(new Part.Text(block.take(name).toString()));
            }
        }
        for (String name : List.of("image", "video", "audio")) {
            if (block.has(name)) {
                return List.of(readMedia(block.object(name), name, ""));
            }
        }
        if (block.has("document")) {
            return readDocument(block.object("document"));
        }
        if (block.has("citationsContent")) {
            return block.object("citationsContent").parts("content", ConverseBlockReader::readContent);
        }
        if (block.has("guardContent")) {
            // Without a guardrail, such a block is ordinary content.
            RequestFieldReader guarded = block.object("guardContent");
            return readContent(guarded.has("text") ? guarded.object("text") : guarded);
        }
        block.rejectUnread();
        return List.of();
    }

    private static List<Part> readDocument(RequestFieldReader document) {
        String name = document.text("name");
        String format = document.text("format");
        RequestFieldReader source = document.object("source");
        List<Part> parts = new ArrayList<>(List.of(new Part.Text(document.text("context"))));
        if (source.has("bytes") && !TEXT_FORMATS.contains(format)) {
            parts.add(readMedia(document, "application", name.isEmpty() ? "" : name + "." + format));
            return parts;
        }
        parts.add(new Part.Text(name));
        if (source.has("bytes")) {
            parts.add(MediaPartFactory.fromBase64("text/plain", source.text("bytes"), name));
        }
        parts.add(new Part.Text(source.text("text")));
        parts.addAll(source.parts("content", ConverseBlockReader::readContent));
        source.rejectUnread();
        return parts;
    }

    private static Part readMedia(RequestFieldReader media, String kind, String fileName) {
        RequestFieldReader source = media.object("source");
        source.rejectIfPresent("s3Location");
        return MediaPartFactory.fromBase64(
                ConverseMediaFormats.mediaTypeOf(kind, media.requiredText("format")),
                source.requiredText("bytes"),
                fileName);
    }
}
