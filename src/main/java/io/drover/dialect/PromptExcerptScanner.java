package io.drover.dialect;

import io.drover.common.PromptExcerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the {@link PromptExcerpt} of a request of any dialect, which has been scanned before. It decodes two turns at most. */
public final class PromptExcerptScanner {
    /** Agents wrap what they add to a turn in tags of their own, and people wrap what they paste. */
    private static final Pattern OPENING_TAG = Pattern.compile("\\s*<([\\w-]{1,40})>");

    private static final class Item {
        final List<BodyPatcher.Span> texts = new ArrayList<>(1);
        String role = "";
        String type = "";
        boolean hasResult;

        boolean isResult() {
            return hasResult || role.equals("tool") || type.endsWith("_output");
        }

        boolean isUsers() {
            return role.equals("user") || (role.isEmpty() && type.isEmpty());
        }

        boolean isInstruction() {
            return role.equals("system") || role.equals("developer");
        }
    }

    private final byte[] body;
    private final JsonCursor json;
    private List<BodyPatcher.Span> opening = List.of();
    private List<BodyPatcher.Span> latest = List.of();
    private int latestAt;
    private int turns;
    private boolean modelHasSpoken;
    private boolean inToolLoop;

    private PromptExcerptScanner(byte[] body, JsonCursor json) {
        this.body = body;
        this.json = json;
    }

    public static PromptExcerpt scan(byte[] body) {
        try (JsonCursor json = new JsonCursor(body, 0, body.length)) {
            return new PromptExcerptScanner(body, json).gist();
        }
    }

    private PromptExcerpt gist() {
        json.members(name -> {
            if (name.equals("messages") || name.equals("input") || name.equals("contents")) {
                if (json.isArray()) {
                    json.items(this::turn);
                } else {
                    turn();
                }
            }
        });
        String last = textOf(latest);
        return new PromptExcerpt(opening.equals(latest) ? last : textOf(opening), last, latestAt, inToolLoop);
    }

    private void turn() {
        Item item = new Item();
        text(item);
        json.members(name -> {
            switch (name) {
                case "role" -> item.role = json.text();
                case "type" -> item.type = json.text();
                case "content", "parts" -> {
                    text(item);
                    part(item);
                    json.items(() -> part(item));
                }
                default -> {}
            }
        });
        turns++;
        if (item.isResult()) {
            inToolLoop = true;
        } else if (!item.isUsers()) {
            modelHasSpoken |= !item.isInstruction();
        } else if (!item.texts.isEmpty()) {
            latest = item.texts;
            latestAt = turns;
            opening = modelHasSpoken && !opening.isEmpty() ? opening : latest;
            inToolLoop = false;
        }
    }

    private void part(Item item) {
        json.members(name -> {
            switch (name) {
                case "text" -> text(item);
                case "type" -> item.hasResult |= json.text().equals("tool_result");
                case "functionResponse", "function_response" -> item.hasResult = true;
                default -> {}
            }
        });
    }

    private void text(Item item) {
        if (json.isText()) {
            item.texts.add(new BodyPatcher.Span(json.start(), json.end()));
        }
    }

    private String textOf(List<BodyPatcher.Span> spans) {
        List<String> texts = spans.stream()
                .map(span -> {
                    try (JsonCursor text = new JsonCursor(body, span.from(), span.to() - span.from())) {
                        return text.text();
                    }
                })
                .toList();
        List<String> own = texts.stream().filter(text -> !isWrapped(text)).toList();
        return String.join("\n\n", own.isEmpty() ? texts : own);
    }

    private static boolean isWrapped(String text) {
        Matcher tag = OPENING_TAG.matcher(text);
        return tag.lookingAt() && text.stripTrailing().endsWith("</" + tag.group(1) + ">");
    }
}
