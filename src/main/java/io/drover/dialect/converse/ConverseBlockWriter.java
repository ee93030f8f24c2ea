package io.drover.dialect.converse;

import io.drover.common.ConverseFamily;
import io.drover.common.ConverseFamily.Feature;
import io.drover.conversation.Modality;
import io.drover.conversation.Part;
import io.drover.dialect.codec.MediaPartFactory;
import io.drover.dialect.codec.ToolCallIds;
import io.drover.dialect.codec.ToolNameMapper;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the parts of one request's turns as Converse's content blocks. */
final class ConverseBlockWriter {
    private static final Pattern NOT_IN_DOCUMENT_NAME = Pattern.compile("[^A-Za-z0-9()\\[\\]-]+");
    private static final int MAX_FILE_NAME_CHARS = 100;

    private final ConverseFamily family;
    private final ToolNameMapper toolNames;
    private final ConverseCachePoints cachePoints;
    private int documents;

    ConverseBlockWriter(ConverseFamily family, ToolNameMapper toolNames, ConverseCachePoints cachePoints) {
        this.family = family;
        this.toolNames = toolNames;
        this.cachePoints = cachePoints;
    }

    ArrayNode write(List<Part> parts) {
        ArrayNode blocks = Json.MAPPER.createArrayNode();
        for (Part part : withoutBlankText(parts)) {
            blocks.add(blockOf(part));
            cachePoints.addIfMarked(part, blocks);
        }
        return blocks;
    }

    private ObjectNode blockOf(Part part) {
        ObjectNode block = Json.object();
        if (part instanceof Part.Text text) {
            block.put("text", text.text());
        } else if (part instanceof Part.ToolCall call) {
            block.putObject("toolUse")
                    .put("toolUseId", callId(call.id()))
                    .put("name", toolNames.providerName(call.name()))
                    .set("input", JsonTrees.parseArguments(call.arguments()));
        } else if (part instanceof Part.ToolResult result) {
            writeResult(result, block.putObject("toolResult"));
        } else if (part instanceof Part.Reasoning reasoning) {
            writeReasoning(reasoning, block.putObject("reasoningContent"));
        } else {
            writeMedia((Part.Media) part, block);
        }
        return block;
    }

    private void writeResult(Part.ToolResult result, ObjectNode into) {
        ArrayNode content = into.put("toolUseId", callId(result.callId())).putArray("content");
        if (result.error() && family.has(Feature.RESULT_STATUS)) {
            into.put("status", "error");
        } else if (result.error()) {
            content.addObject().put("text", "The tool failed.");
        }
        withoutBlankText(result.content()).forEach(part -> content.add(blockOf(part)));
        if (content.isEmpty()) {
            content.addObject().put("text", "(The tool gave no output.)");
        }
    }

    private static void writeReasoning(Part.Reasoning reasoning, ObjectNode into) {
        String redacted = reasoning.redactedData();
        if (redacted != null) {
            into.put("redactedContent", redacted);
        } else {
            into.putObject("reasoningText").put("text", reasoning.text()).put("signature", reasoning.state());
        }
    }

    /** An address in S3 is refused like any other URL, since Bedrock would read it with Drover's own rights. */
    private void writeMedia(Part.Media media, ObjectNode block) {
        String format = ConverseMediaFormats.formatOf(media.mediaType());
        if (format == null
                || !media.url().isEmpty()
                || (media.modality() == Modality.VIDEO && !family.has(Feature.VIDEO))) {
            throw MediaPartFactory.unsupported(media);
        }
        ObjectNode written = media.modality() == Modality.PDF
                ? block.putObject("document").put("name", nextDocumentName(media.fileName()))
                : block.putObject(media.modality().label());
        written.put("format", format).putObject("source").put("bytes", media.base64());
    }

    /** A name must be unique in its request, and may hold only letters, digits, single spaces, dashes and brackets. */
    private String nextDocumentName(String fileName) {
        String given = fileName.substring(0, Math.min(fileName.length(), MAX_FILE_NAME_CHARS));
        documents++;
        return NOT_IN_DOCUMENT_NAME
                .matcher("Document " + documents + " " + given)
                .replaceAll(" ")
                .strip();
    }

    private String callId(String id) {
        return family.has(Feature.SHORT_CALL_IDS) ? ToolCallIds.shorten(id) : id;
    }

    private static List<Part> withoutBlankText(List<Part> parts) {
        return parts.stream().filter(part -> !part.isBlankText()).toList();
    }
}
