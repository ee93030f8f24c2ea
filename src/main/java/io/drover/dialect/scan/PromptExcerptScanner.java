package io.drover.dialect.scan;

import io.drover.common.PromptExcerpt;
import io.drover.dialect.json.ByteRange;
import io.drover.dialect.json.JsonCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Extracts the {@link PromptExcerpt} from a request in any dialect, decoding at most two turns. The request must
 * already have passed {@link RequestScanner}.
 */
public final class PromptExcerptScanner {
    /** Agents wrap the text that they add to a turn in tags, and people do the same with text that they paste. */
    private static final Pattern OPENING_TAG = Pattern.compile("\\s*<([\\w-]{1,40})>");

    /** If a turn has more texts than this, those in the middle are skipped. */
    private static final int MAX_TEXTS_PER_TURN = 64;

    private static final class ScannedTurn {
        final List<ByteRange> texts = new ArrayList<>(1);
        String role = "";
        String type = "";
        boolean hasToolResult;

        boolean isToolResult() {
            return hasToolResult || role.equals("tool") || type.endsWith("_output");
        }

        boolean isUserTurn() {
            return role.equals("user") || (role.isEmpty() && type.isEmpty());
        }

        boolean isInstruction() {
            return role.equals("system") || role.equals("developer");
        }
    }

    private final byte[] body;
    private final JsonCursor json;
    private List<ByteRange> opening = List.of();
    private List<ByteRange> latest = List.of();
    private int latestTurnIndex;
    private int turnCount;
    private boolean hasModelTurn;
    private boolean inToolLoop;

    private PromptExcerptScanner(byte[] body, JsonCursor json) {
        this.body = body;
        this.json = json;
    }

    public static PromptExcerpt scan(byte[] body) {
        try (JsonCursor json = JsonCursor.truncatingLongStrings(body, 0, body.length)) {
            return new PromptExcerptScanner(body, json).scanRequest();
        }
    }

    private PromptExcerpt scanRequest() {
        json.forEachMember(name -> {
            if (name.equals("messages") || name.equals("input") || name.equals("contents")) {
                if (json.isArray()) {
                    json.forEachItem(this::scanTurn);
                } else {
                    scanTurn();
                }
            }
        });
        String last = textOf(latest);
        return new PromptExcerpt(opening.equals(latest) ? last : textOf(opening), last, latestTurnIndex, inToolLoop);
    }

    private void scanTurn() {
        ScannedTurn item = new ScannedTurn();
        scanText(item);
        json.forEachMember(name -> {
            switch (name) {
                case "role" -> item.role = json.text();
                case "type" -> item.type = json.text();
                case "content", "parts" -> {
                    scanText(item);
                    scanPart(item);
                    json.forEachItem(() -> scanPart(item));
                }
                default -> {}
            }
        });
        turnCount++;
        if (item.isToolResult()) {
            inToolLoop = true;
        } else if (!item.isUserTurn()) {
            hasModelTurn |= !item.isInstruction();
        } else if (!item.texts.isEmpty()) {
            latest = item.texts;
            latestTurnIndex = turnCount;
            opening = hasModelTurn && !opening.isEmpty() ? opening : latest;
            inToolLoop = false;
        }
    }

    private void scanPart(ScannedTurn item) {
        json.forEachMember(name -> {
            switch (name) {
                case "text" -> scanText(item);
                case "type" -> item.hasToolResult |= json.text().equals("tool_result");
                case "functionResponse", "function_response", "toolResult" -> item.hasToolResult = true;
                default -> {}
            }
        });
    }

    private void scanText(ScannedTurn item) {
        if (json.isText()) {
            if (item.texts.size() == MAX_TEXTS_PER_TURN) {
                item.texts.remove(MAX_TEXTS_PER_TURN / 2);
            }
            item.texts.add(new ByteRange(json.startOffset(), json.skipToEnd()));
        }
    }

    private String textOf(List<ByteRange> spans) {
        List<String> texts = spans.stream()
                .map(span -> {
                    try (JsonCursor text =
                            JsonCursor.truncatingLongStrings(body, span.from(), span.to() - span.from())) {
                        return text.text();
                    }
                })
                .toList();
        List<String> untagged =
                texts.stream().filter(text -> !isWrappedInTag(text)).toList();
        return String.join("\n\n", untagged.isEmpty() ? texts : untagged);
    }

    private static boolean isWrappedInTag(String text) {
        Matcher tag = OPENING_TAG.matcher(text);
        return tag.lookingAt() && text.stripTrailing().endsWith("</" + tag.group(1) + ">");
    }
}
