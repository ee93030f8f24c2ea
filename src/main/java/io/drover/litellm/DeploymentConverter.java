package io.drover.litellm;

import io.drover.config.DeploymentEntry;
import io.drover.model.ModelKind;
import io.drover.provider.ProviderType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the deployment that one entry becomes. */
final class DeploymentConverter {

    /** LiteLLM sends these to a compatible server under the same names. */
    private static final List<String> CHAT_MEMBERS = List.of(
            "top_p",
            "top_k",
            "min_p",
            "seed",
            "stop",
            "frequency_penalty",
            "presence_penalty",
            "repetition_penalty",
            "chat_template_kwargs");

    private DeploymentConverter() {}

    static Section convert(ModelListEntry entry, ProviderTarget target, ModelKind kind, String provider) {
        Section deployment = new Section().put("provider", provider);
        addModel(entry, target, deployment);
        target.api(entry).ifPresent(api -> deployment.put("api", api.label()));
        ModelListEntry.count(entry.anywhere("rpm")).ifPresent(rpm -> deployment.put("rpm", rpm));
        ModelListEntry.count(entry.anywhere("tpm")).ifPresent(tpm -> deployment.put("tpm", tpm));
        ModelListEntry.count(entry.anywhere("max_parallel_requests"))
                .ifPresent(calls -> deployment.put("max-concurrent", calls));
        Map<String, @Nullable Object> body = new LinkedHashMap<>();
        if (target.isCompatibleServer() && kind == ModelKind.CHAT && !deployment.has("api")) {
            addChatMembers(entry, body);
        }
        if (!List.of(ProviderType.GEMINI, ProviderType.VERTEX, ProviderType.BEDROCK)
                .contains(target.type())) {
            addDroppedMembers(entry, body);
        }
        for (Setting member : entry.param("extra_body").members()) {
            if (DeploymentEntry.isReservedMember(member.name())) {
                member.leaveOut("Drover sets that member itself.");
            } else {
                body.put(member.name(), member.tree());
            }
        }
        if (!body.isEmpty()) {
            // The members have Chat's names, because that is the dialect in which LiteLLM calls such a server.
            boolean hasOtherApis = target.isCompatibleServer() && target.type() != ProviderType.OPENAI_COMPATIBLE;
            if (hasOtherApis && kind == ModelKind.CHAT && !deployment.has("api")) {
                deployment.put("api", "chat");
            }
            deployment.put("extra-body", body);
        }
        Section price = PriceConverter.convert(entry, kind);
        return price.toMap().isEmpty() ? deployment : deployment.put("price", price);
    }

    private static void addModel(ModelListEntry entry, ProviderTarget target, Section deployment) {
        deployment.put("model", target.model().name());
        if (target.type() == ProviderType.BEDROCK) {
            entry.param("model_id")
                    .value()
                    .ifPresent(arn -> deployment
                            .put("model", arn)
                            .put("base-model", target.model().name()));
        }
        entry.anywhere("base_model").value().ifPresent(base -> {
            String[] parts = base.split("/", 2);
            boolean hasPrefix =
                    parts.length == 2 && ProviderPrefix.find(parts[0]).isPresent();
            deployment.put("base-model", hasPrefix ? parts[1].replaceFirst("^(us|eu|global[\\w-]*)/", "") : base);
        });
    }

    private static void addChatMembers(ModelListEntry entry, Map<String, @Nullable Object> body) {
        for (String name : CHAT_MEMBERS) {
            Setting member = entry.param(name);
            if (member.isPresent()) {
                body.put(name, member.tree());
                member.note("is now in extra-body, where it replaces the value that a caller gives.");
            }
        }
    }

    private static void addDroppedMembers(ModelListEntry entry, Map<String, @Nullable Object> body) {
        for (Setting member : entry.param("additional_drop_params").items()) {
            if (member.peek().matches("\\w+") && !DeploymentEntry.isReservedMember(member.peek())) {
                member.take();
                body.put(member.peek(), null);
            }
        }
    }
}
