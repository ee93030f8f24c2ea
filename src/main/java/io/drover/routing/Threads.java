package io.drover.routing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.catalog.Model;
import io.drover.conversation.Digests;
import io.drover.conversation.Gist;
import java.time.Duration;
import java.util.Optional;

/** The model with which each session and tool loop began, on this replica. Another replica, or this one after a restart, classifies the same words and so comes to the same model, unless health or limits have changed. */
final class Threads {
    private final Cache<String, String> models = Caffeine.newBuilder()
            .maximumSize(50_000)
            .expireAfterAccess(Duration.ofHours(12))
            .executor(Runnable::run)
            .build();

    /** Empty for a call that nothing will follow. */
    static String of(Demand demand, Gist gist) {
        if (demand.session() != null) {
            return name(demand.caller(), "session", demand.session());
        }
        return demand.hasTools() || gist.inToolLoop()
                ? name(demand.caller(), "loop", gist.latestAt() + " " + gist.latest())
                : "";
    }

    static String ofStored(String caller, String responseId) {
        return name(caller, "stored", responseId);
    }

    Optional<String> modelOf(String thread, Demand demand, Gist gist) {
        if (demand.continues() != null) {
            String holder = models.getIfPresent(ofStored(demand.caller(), demand.continues()));
            if (holder != null) {
                return Optional.of(holder);
            }
        }
        return demand.session() != null || gist.inToolLoop()
                ? Optional.ofNullable(models.getIfPresent(thread))
                : Optional.empty();
    }

    void remember(String thread, Model model) {
        models.put(thread, model.name());
    }

    private static String name(String caller, String kind, String text) {
        return Digests.sha256Hex(caller + "\n" + kind + "\n" + text);
    }
}
