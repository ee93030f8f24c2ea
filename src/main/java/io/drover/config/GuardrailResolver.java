package io.drover.config;

import static java.util.Objects.requireNonNullElse;

import io.drover.config.Guardrail.Action;
import io.drover.detection.PatternDetector;
import io.drover.detection.PiiDetector;
import io.drover.detection.PiiEntity;
import io.drover.detection.SecretDetector;
import io.drover.model.Model;
import io.drover.model.ModelKind;
import io.drover.provider.Provider;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Validates one {@link GuardrailEntry}, and builds its {@link Guardrail}. */
final class GuardrailResolver {

    private static final Duration WEBHOOK_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration MODERATION_TIMEOUT = Duration.ofSeconds(10);
    private static final int MAX_WEBHOOK_CONNECTIONS = 1000;

    private final ConfigFile file;
    private final UrlAndProxyResolver urlResolver;
    private final BiFunction<String, String, Model> models;

    /** @param models finds a model by a setting's key and its value, or throws */
    GuardrailResolver(ConfigFile file, UrlAndProxyResolver urlResolver, BiFunction<String, String, Model> models) {
        this.file = file;
        this.urlResolver = urlResolver;
        this.models = models;
    }

    Guardrail resolve(GuardrailEntry entry, String sectionKey) {
        refuseUnless(entry, sectionKey + ".entities", entry.entities(), Guardrail.Type.PII);
        refuseUnless(entry, sectionKey + ".patterns", entry.patterns(), Guardrail.Type.PATTERN);
        refuseUnless(entry, sectionKey + ".model", entry.model(), Guardrail.Type.MODERATION);
        refuseUnless(entry, sectionKey + ".url", entry.url(), Guardrail.Type.WEBHOOK);
        refuseUnless(entry, sectionKey + ".headers", entry.headers(), Guardrail.Type.WEBHOOK);
        refuseUnless(
                entry, sectionKey + ".timeout", entry.timeout(), Guardrail.Type.MODERATION, Guardrail.Type.WEBHOOK);
        refuseUnless(
                entry, sectionKey + ".on-error", entry.onError(), Guardrail.Type.MODERATION, Guardrail.Type.WEBHOOK);
        Guardrail.Check check = switch (entry.type()) {
            case SECRETS -> new Guardrail.Detection(new SecretDetector());
            case PII ->
                new Guardrail.Detection(new PiiDetector(
                        entry.entities() == null
                                ? EnumSet.allOf(PiiEntity.class)
                                : setOf(entry.entities(), sectionKey + ".entities")));
            case PATTERN -> patternsOf(entry, sectionKey + ".patterns");
            case MODERATION -> moderationOf(entry, sectionKey + ".model");
            case WEBHOOK -> webhookOf(entry, sectionKey);
        };
        return new Guardrail(
                entry.name(),
                entry.type(),
                actionOf(entry, check, sectionKey + ".action"),
                setOf(entry.stages(), sectionKey + ".stages"),
                entry.isDefault(),
                check);
    }

    private Action actionOf(GuardrailEntry entry, Guardrail.Check check, String settingKey) {
        if (entry.action() == Action.MASK && !(check instanceof Guardrail.Detection)) {
            throw file.error(
                    settingKey,
                    "cannot be mask, because a guardrail of the type %s does not say where a match is. Use block or flag."
                            .formatted(Guardrail.labelOf(entry.type())));
        }
        // A webhook's answer says what to do.
        return entry.type() == Guardrail.Type.WEBHOOK
                ? requireNonNullElse(entry.action(), Action.BLOCK)
                : required(entry.action(), settingKey);
    }

    private Guardrail.Check patternsOf(GuardrailEntry entry, String settingKey) {
        try {
            return new Guardrail.Detection(new PatternDetector(required(entry.patterns(), settingKey)));
        } catch (IllegalArgumentException e) {
            throw file.error(settingKey, "cannot be used: " + e.getMessage());
        }
    }

    private Guardrail.Check moderationOf(GuardrailEntry entry, String settingKey) {
        String name = required(entry.model(), settingKey);
        Model model = models.apply(settingKey, name);
        if (model.metadata().isKnownNotToBe(ModelKind.MODERATION)) {
            throw file.error(
                    settingKey,
                    "names %s, which is of the kind %s and not a moderation model."
                            .formatted(name, model.kind().label()));
        }
        return new Guardrail.Moderation(
                name, requireNonNullElse(entry.timeout(), MODERATION_TIMEOUT), onErrorOf(entry));
    }

    private Guardrail.Check webhookOf(GuardrailEntry entry, String sectionKey) {
        URI url = UrlAndProxyResolver.parse(required(entry.url(), sectionKey + ".url"))
                .orElseThrow(() -> file.error(sectionKey + ".url", "must be an http or https URL."));
        Map<String, String> headers = requireNonNullElse(entry.headers(), Map.of());
        ProviderResolver.checkHeaders(file, headers, sectionKey);
        Provider.ConnectionSettings connection =
                urlResolver.connectionTo(url, "guardrail:" + entry.name(), MAX_WEBHOOK_CONNECTIONS, sectionKey);
        return new Guardrail.Webhook(
                url, headers, connection, requireNonNullElse(entry.timeout(), WEBHOOK_TIMEOUT), onErrorOf(entry));
    }

    private static Guardrail.OnError onErrorOf(GuardrailEntry entry) {
        return requireNonNullElse(entry.onError(), Guardrail.OnError.BLOCK);
    }

    private <E extends Enum<E>> Set<E> setOf(List<E> constants, String settingKey) {
        if (constants.isEmpty() || constants.stream().anyMatch(Objects::isNull)) {
            throw file.error(settingKey, "is empty or has an empty entry; fill it in or remove it.");
        }
        return Collections.unmodifiableSet(EnumSet.copyOf(constants));
    }

    private <T> T required(@Nullable T value, String settingKey) {
        if (value == null) {
            throw file.error(settingKey, Settings.REQUIRED_MESSAGE + ".");
        }
        return value;
    }

    private void refuseUnless(
            GuardrailEntry entry, String settingKey, @Nullable Object value, Guardrail.Type... types) {
        if (value != null && !List.of(types).contains(entry.type())) {
            throw file.error(
                    settingKey,
                    "has no effect on a guardrail of the type " + Guardrail.labelOf(entry.type()) + "; remove it.");
        }
    }
}
