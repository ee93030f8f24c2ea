package io.drover.dialect.converse;

import io.drover.common.ConverseFamily;
import io.drover.common.ConverseFamily.Feature;
import io.drover.common.ConverseFamily.Fields;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Applies the rules of a model's family to a request that is already in the Converse dialect. */
final class ConverseRequestAdjuster {
    private static final String VENDOR_FIELDS = ConverseSettingsReader.VENDOR_FIELDS;

    private final ObjectNode request;
    private final TargetProfile profile;
    private final ConverseFamily family;
    private final List<ObjectNode> messages;

    ConverseRequestAdjuster(ObjectNode request, TargetProfile profile) {
        this.request = request;
        this.profile = profile;
        this.family = profile.capabilities().converseFamilyOf(profile.model());
        this.messages = JsonTrees.objectsIn(request.path("messages"));
    }

    void stripReasoningState() {
        boolean stripped =
                removeBlocks(block -> block.has("reasoningContent") && profile.mustStripSignature(signatureOf(block)));
        if (stripped && request.path(VENDOR_FIELDS) instanceof ObjectNode fields && forbidsBudgetedThinking()) {
            for (String name : List.of("thinking", "reasoning_config")) {
                if (fields.path(name).has("budget_tokens")) {
                    fields.remove(name);
                    profile.dropped().add(VENDOR_FIELDS + "." + name);
                }
            }
        }
    }

    void adaptToModel() {
        // Claude refuses reasoning that is not signed, and every other known family refuses a signature.
        if (family != ConverseFamily.OTHER) {
            boolean signs = family.fields() == Fields.CLAUDE;
            removeBlocks(block -> block.at("/reasoningContent/reasoningText").isObject()
                    && signatureOf(block).isEmpty() == signs);
        }
        removeBlocks(block -> block.has("text") && Json.text(block, "text").isBlank());
        profile.checkPrefill(!messages.isEmpty() && isAssistant(messages.get(messages.size() - 1)));
        adaptCachePoints();
        boolean thinks = rewriteSettings();
        String choiceField = "toolConfig.toolChoice";
        if (request.path("toolConfig") instanceof ObjectNode config
                && forcesTool()
                && !(family.has(Feature.FORCED_TOOLS) && profile.allowForcedTool(choiceField, thinks))) {
            config.remove("toolChoice");
            profile.dropped().add(choiceField);
        }
    }

    /** The points are placed anew, which leaves out those that the family would refuse. */
    private void adaptCachePoints() {
        ConverseCachePoints points = new ConverseCachePoints(family, profile.dropped());
        points.refit(request.at("/toolConfig/tools"), "toolConfig.tools.cachePoint");
        points.refit(request.path("system"), "system.cachePoint");
        messages.forEach(message -> points.refit(message.path("content"), "messages.content.cachePoint"));
    }

    /** Reads the settings in any vendor's form, writes them in this family's, and returns whether the model will reason. */
    private boolean rewriteSettings() {
        ObjectNode settings = Json.object();
        for (String name : List.of("inferenceConfig", VENDOR_FIELDS, "serviceTier")) {
            settings.set(name, request.remove(name));
        }
        if (request.path("outputConfig") instanceof ObjectNode config && config.has("effort")) {
            settings.putObject("outputConfig").set("effort", config.remove("effort"));
        }
        JsonNode betas = family.fields() == Fields.CLAUDE && settings.path(VENDOR_FIELDS) instanceof ObjectNode fields
                ? fields.remove("anthropic_beta")
                : null;
        // The tools stay as they are. They are read only because a forced one may rule out reasoning.
        ConversationBuilder builder = new ConversationBuilder(new DroppedFields(), false);
        if (forcesTool()) {
            new ConverseRequestReader(builder)
                    .readTools(RequestFieldReader.root(request, false).object("toolConfig"));
        }
        RequestFieldReader reader = RequestFieldReader.root(settings, false);
        ConverseSettingsReader.read(reader, builder);
        reader.reportUnread(profile.dropped());
        boolean thinks =
                new ConverseSettingsWriter(builder.build(), profile, family, forbidsBudgetedThinking()).write(request);
        if (betas != null) {
            request.withObjectProperty(VENDOR_FIELDS).set("anthropic_beta", betas);
        }
        return thinks;
    }

    /** Removes blocks, and then any message that this has left empty. Returns whether there were such blocks. */
    private boolean removeBlocks(Predicate<JsonNode> unwanted) {
        boolean removed = false;
        for (ObjectNode message : messages) {
            if (message.path("content") instanceof ArrayNode blocks
                    && blocks.valueStream().anyMatch(unwanted)) {
                blocks.removeIf(unwanted);
                removed = true;
            }
        }
        if (removed && request.path("messages") instanceof ArrayNode list) {
            list.removeIf(message ->
                    message.path("content").isArray() && message.path("content").isEmpty());
        }
        return removed;
    }

    private boolean forbidsBudgetedThinking() {
        JsonNode list = request.path("messages");
        for (int i = list.size() - 1; i >= 0; i--) {
            if (isAssistant(list.path(i))) {
                JsonNode blocks = list.path(i).path("content");
                return i == list.size() - 1
                        || (blocks.valueStream().anyMatch(block -> block.has("toolUse"))
                                && !blocks.path(0).has("reasoningContent"));
            }
        }
        return false;
    }

    private boolean forcesTool() {
        JsonNode choice = request.at("/toolConfig/toolChoice");
        return choice.has("any") || choice.has("tool");
    }

    private static boolean isAssistant(JsonNode message) {
        return Json.text(message, "role").equals("assistant");
    }

    private static String signatureOf(JsonNode block) {
        return Json.text(block.at("/reasoningContent/reasoningText"), "signature");
    }
}
