package io.drover.dialect.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.FailureKind;
import io.drover.conversation.Part;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.json.ByteRange;
import io.drover.dialect.json.Json;
import io.drover.dialect.responses.SummaryCompaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** Finds the fields of a request that hold text, in one pass and without a tree. Media is skipped without being decoded. */
final class RequestTextScanner {

    /** What an object's members say about each other. They may come in any order. */
    private static final class Item {
        String type = "";
        String mediaType = "";
        boolean isThought;
        boolean isSigned;
        boolean isMessage;

        @Nullable
        InlineFile file;

        /** The number of fields that were found before the file. */
        int filePosition;

        /**
         * The provider checks such an item against its signature, and it holds only what that provider wrote. A message is read
         * as one, whatever type it claims.
         */
        boolean isSignedReasoning(String parent) {
            return !isMessage
                    && switch (type) {
                        case "redacted_thinking", "reasoning.encrypted" -> true;
                        case "thinking", "reasoning", "reasoning.text" -> isSigned;
                        default -> isSigned && (isThought || parent.equals("reasoningText"));
                    };
        }
    }

    /** Each text takes memory beside its characters, so a body of tiny strings would take many times its size. */
    private static final int MAX_TEXTS = 250_000;

    /** No shorter number is a card, a phone or an account. */
    private static final int MIN_NUMBER_DIGITS = 9;

    private static final Pattern ADDRESS = Pattern.compile("(?i)(https?|gs|s3)://\\S++");

    private final byte[] json;
    private final JsonParser parser;
    private final List<TextField> fields = new ArrayList<>();
    private int textCount;

    private RequestTextScanner(byte[] json, JsonParser parser) {
        this.json = json;
        this.parser = parser;
    }

    /** @throws JacksonException if the bytes are not JSON */
    static RequestTexts scan(byte[] json, MemberRole role) {
        try (JsonParser parser = Json.MAPPER.tokenStreamFactory().createParser(ObjectReadContext.empty(), json)) {
            RequestTextScanner scanner = new RequestTextScanner(json, parser);
            while (parser.nextToken() != null) {
                scanner.scanValue(role, "", new Item());
            }
            return new RequestTexts(json, scanner.fields);
        }
    }

    private void scanValue(MemberRole role, String name, Item item) {
        switch (parser.currentToken()) {
            case VALUE_STRING -> scanString(role, name, item);
            case START_ARRAY -> {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    scanValue(role, name, item);
                }
            }
            case START_OBJECT -> {
                switch (role) {
                    case DATA, ARGUMENTS -> scanData(item);
                    case SCHEMA -> scanSchema(name);
                    case VERBATIM -> parser.skipChildren();
                    default -> scanItem(name);
                }
            }
            case VALUE_NUMBER_INT -> {
                if (role == MemberRole.DATA && parser.getStringLength() >= MIN_NUMBER_DIGITS) {
                    addEncoded(offset() + parser.getStringLength(), parser.getString(), UnaryOperator.identity());
                }
            }
            default -> item.isThought |= name.equals("thought") && parser.hasToken(JsonToken.VALUE_TRUE);
        }
    }

    private void scanItem(String parent) {
        Item item = new Item();
        int first = fields.size();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            scanValue(MemberRole.of(name, parent), name, item);
        }
        if (item.isSignedReasoning(parent)) {
            fields.subList(first, fields.size()).clear();
        } else {
            addFile(item);
        }
    }

    private void scanData(Item item) {
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (!isWord(name)) {
                add(new TextField.Plain(offset(), name));
            }
            parser.nextToken();
            scanValue(MemberRole.DATA, "", item);
        }
    }

    private void scanSchema(String parent) {
        Item item = new Item();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            scanValue(MemberRole.inSchema(name, parent), name, item);
        }
        addFile(item);
    }

    private void scanString(MemberRole role, String name, Item item) {
        switch (role) {
            case PROTOCOL, DATA, SCHEMA -> addString();
            case ARGUMENTS -> scanArguments();
            case IDENTIFIER -> scanIdentifier(name, item);
            case ADDRESS, FILE, FILE_OR_TEXT -> scanFile(role, item);
            case SIGNATURE -> scanSignature(item);
            case VERBATIM -> {}
        }
    }

    private void scanIdentifier(String name, Item item) {
        String value = parser.getString();
        switch (name) {
            case "type" -> item.type = value;
            case "role" -> item.isMessage = true;
            case "media_type", "mimeType", "mime_type" -> item.mediaType = value;
            default -> {}
        }
        if (!isIdentifier(value)) {
            addString();
        }
    }

    private void scanArguments() {
        String arguments = parser.getString();
        try {
            // A custom tool's input is plain text, and a model that was cut off leaves JSON that is incomplete.
            if (arguments.stripLeading().startsWith("{")) {
                add(new TextField.NestedJson(offset(), scan(arguments.getBytes(UTF_8), MemberRole.DATA)));
            } else {
                addString();
            }
        } catch (JacksonException notJson) {
            addString();
        }
    }

    private void scanFile(MemberRole role, Item item) {
        InlineFile file = InlineFile.at(json, offset());
        if (file != null && (role == MemberRole.FILE || file.isUnmistakable())) {
            addFile(item);
            item.file = file;
            item.filePosition = fields.size();
        } else if (role != MemberRole.ADDRESS
                || !ADDRESS.matcher(parser.getString()).matches()) {
            addString();
        }
    }

    /** A file waits for the end of its item, because its type may come after it. */
    private void addFile(Item item) {
        InlineFile file = item.file;
        item.file = null;
        if (file != null) {
            TextField text = item.type.equals("text") && file.header().isEmpty()
                    ? file.asPlainText()
                    : file.toText(item.mediaType);
            if (text != null) {
                add(item.filePosition, text);
            }
        }
    }

    /** A summary that Drover wrote for a compaction looks like encrypted state, but the provider is sent its text. */
    private void scanSignature(Item item) {
        String value = parser.getString();
        item.isSigned |= !value.isEmpty();
        List<Part> wrapped = ReasoningEnvelope.unwrap(value);
        if (!wrapped.isEmpty()
                && wrapped.get(0) instanceof Part.Reasoning summary
                && summary.issuer().equals(SummaryCompaction.ITEM_TYPE)) {
            addEncoded(
                    (int) parser.currentLocation().getByteOffset(),
                    summary.text(),
                    text -> ReasoningEnvelope.wrap(List.of(new Part.Reasoning(summary.issuer(), text, ""))));
        }
    }

    private void addString() {
        String text = parser.getString();
        if (!text.isEmpty()) {
            add(new TextField.Plain(offset(), text));
        }
    }

    private void addEncoded(int tokenEnd, String text, UnaryOperator<String> encoder) {
        add(new TextField.Encoded(new ByteRange(offset(), tokenEnd), text, encoder));
    }

    private void add(TextField field) {
        add(fields.size(), field);
    }

    private void add(int position, TextField field) {
        textCount += Math.max(1, field.textCount());
        if (textCount > MAX_TEXTS) {
            throw FailureKind.TOO_LARGE.because("A request that is checked may have " + MAX_TEXTS + " texts at most.");
        }
        fields.add(position, field);
    }

    private int offset() {
        return (int) parser.currentTokenLocation().getByteOffset();
    }

    private static boolean isWord(String name) {
        return name.chars().allMatch(c -> Character.isLetter(c) || c == '_' || c == '-');
    }

    private static boolean isIdentifier(String value) {
        return value.chars().noneMatch(c -> c <= ' ' || c == '@');
    }
}
