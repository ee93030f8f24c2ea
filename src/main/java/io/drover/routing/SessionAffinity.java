package io.drover.routing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.common.Digests;
import io.drover.common.PromptExcerpt;
import io.drover.model.Model;
import java.time.Duration;
import java.util.Optional;

/**
 * Remembers, on this replica, the model with which each session and tool loop began. Another replica, or this one after
 * a restart, classifies the same text and therefore chooses the same model, unless health or limits have changed.
 */
final class SessionAffinity {
    private final Cache<String, String> models = Caffeine.newBuilder()
            .maximumSize(50_000)
            .expireAfterAccess(Duration.ofHours(12))
            .executor(Runnable::run)
            .build();

    /**
     * Returns the key of the call's session or tool loop, or an empty string if no later call will belong with this
     * one.
     */
    static String keyOf(RoutingRequest request, PromptExcerpt excerpt) {
        if (request.session() != null) {
            return hashKey(request.caller(), "session", request.session());
        }
        return request.hasTools() || excerpt.inToolLoop()
                ? hashKey(request.caller(), "loop", excerpt.latestTurnIndex() + " " + excerpt.latestText())
                : "";
    }

    static String keyOfStoredResponse(String caller, String responseId) {
        return hashKey(caller, "stored", responseId);
    }

    Optional<String> modelOf(String affinityKey, RoutingRequest request, PromptExcerpt excerpt) {
        if (request.continuedId() != null) {
            String holder = models.getIfPresent(keyOfStoredResponse(request.caller(), request.continuedId()));
            if (holder != null) {
                return Optional.of(holder);
            }
        }
        return request.session() != null || excerpt.inToolLoop()
                ? Optional.ofNullable(models.getIfPresent(affinityKey))
                : Optional.empty();
    }

    void remember(String affinityKey, Model model) {
        models.put(affinityKey, model.name());
    }

    private static String hashKey(String caller, String kind, String text) {
        return Digests.sha256Hex(caller + "\n" + kind + "\n" + text);
    }
}
