package io.drover.dialect;

import io.drover.common.FailureKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds what a request has the provider run beside the model: hosted tools, and other models. */
final class ToolScanner {

    /** The tools whose results the provider adds to the input. It matches a tool's type, or Gemini's name for one. */
    private static final Pattern HOSTED =
            Pattern.compile("(?i)(?<!tool_)search|fetch|code_?(exec|interpreter)|mcp|url_?context|retrieval|maps");

    /** No provider states how often a model may consult another if the request sets no {@code max_uses}. */
    private static final int USUAL_MOST_USES = 4;

    private static final int MOST_MODELS = 32;
    private static final Set<String> CALLERS_OWN = Set.of("", "function", "custom");

    private static final class Entry {
        final List<String> models = new ArrayList<>(0);
        String type = "";
        long outputCap;
        long uses;
    }

    private final JsonCursor json;
    private final List<ExtraModel> models = new ArrayList<>(0);
    private boolean hasTools;
    private boolean hasHostedTools;

    ToolScanner(JsonCursor json) {
        this.json = json;
    }

    /** Reads a list of tools, or the one tool that Gemini takes in place of a list. */
    void list() {
        tool();
        json.items(this::tool);
    }

    void tool() {
        if (!json.isObject()) {
            return;
        }
        hasTools = true;
        Entry entry = entry();
        if (!CALLERS_OWN.contains(entry.type)) {
            hasHostedTools |= HOSTED.matcher(entry.type).find();
            add(ExtraModel.Role.TOOL, entry);
        }
    }

    /** Reads a setting that turns a hosted tool on, as {@code web_search_options} and OpenRouter's {@code plugins} do. */
    void hostedSetting() {
        hasHostedTools |= json.isObject();
        json.items(() -> {
            hasHostedTools = true;
            add(ExtraModel.Role.TOOL, entry());
        });
    }

    /** Reads a list of names or of objects. Anthropic also takes a word in place of the list, and then chooses itself. */
    void fallbacks() {
        if (json.isArray()) {
            json.items(() -> {
                Entry entry = entry();
                names(entry);
                add(ExtraModel.Role.FALLBACK, entry);
            });
        } else if (!json.isNull()) {
            add(new ExtraModel(ExtraModel.Role.FALLBACK, "", 0, 1));
        }
    }

    boolean hasTools() {
        return hasTools;
    }

    boolean hasHostedTools() {
        return hasHostedTools;
    }

    List<ExtraModel> models() {
        return models;
    }

    private Entry entry() {
        Entry entry = new Entry();
        json.members(name -> {
            switch (name) {
                case "type" -> entry.type = entry.type.isEmpty() ? json.text() : entry.type + " " + json.text();
                case "parameters" -> json.members(parameter -> setting(parameter, entry));
                case "name", "description", "input_schema", "function" -> {}
                default -> {
                    hasHostedTools |= json.isObject() && HOSTED.matcher(name).find();
                    setting(name, entry);
                }
            }
        });
        return entry;
    }

    private void setting(String name, Entry entry) {
        switch (name) {
            case "model", "models", "analysis_models" -> {
                names(entry);
                json.items(() -> names(entry));
            }
            case "max_tokens", "max_completion_tokens" -> entry.outputCap = json.count();
            case "max_uses" -> entry.uses = json.count();
            default -> {}
        }
    }

    private void names(Entry entry) {
        if (json.isText() && entry.models.size() <= MOST_MODELS) {
            entry.models.add(json.text());
        }
    }

    private void add(ExtraModel.Role role, Entry entry) {
        long uses = role == ExtraModel.Role.FALLBACK ? 1 : entry.uses > 0 ? entry.uses : USUAL_MOST_USES;
        entry.models.forEach(name -> add(new ExtraModel(role, name, entry.outputCap, uses)));
    }

    private void add(ExtraModel model) {
        if (models.size() == MOST_MODELS) {
            throw FailureKind.BAD_REQUEST.because(
                    "The request names more than " + MOST_MODELS + " models in its tools and fallbacks.");
        }
        models.add(model);
    }
}
