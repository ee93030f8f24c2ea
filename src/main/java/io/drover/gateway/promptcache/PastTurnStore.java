package io.drover.gateway.promptcache;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.drover.store.Redis;
import io.drover.store.RedisScript;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Keeps the latest turn of each conversation, in this process and in Redis for other replicas. A key's sessions are spread
 * over a fixed number of short lists, which bounds the room that one key can take.
 */
@Component
final class PastTurnStore {

    private static final int LISTS_PER_KEY = 1024;
    private static final int TURNS_PER_LIST = 32;
    private static final int MAX_LOCAL_TURNS = 100_000;
    private static final Duration TTL = Duration.ofHours(24);
    private static final RedisScript ADD_SCRIPT = RedisScript.load("add-turn");

    private final Redis redis;
    private final Cache<String, List<PastTurn>> lists = Caffeine.newBuilder()
            .expireAfterWrite(TTL)
            .maximumWeight(MAX_LOCAL_TURNS)
            // A list's name and entry take about as much memory as two turns.
            .weigher((String name, List<PastTurn> turns) -> turns.size() + 2)
            .executor(Runnable::run)
            .build();

    PastTurnStore(Redis redis) {
        this.redis = redis;
    }

    /** Starts to copy what other replicas have added. Nothing waits for it, since it is needed only after the reply. */
    void prefetch(String callerId, long session) {
        if (redis.isUp()) {
            String name = listName(callerId, session);
            redis.read(List.of(name))
                    .map(values -> values.get(0))
                    .filter(text -> !text.isEmpty())
                    .subscribe(text -> lists.put(
                            name,
                            Stream.of(text.split(" ")).map(PastTurn::decode).toList()));
        }
    }

    /** Returns the turns of a session, newest first. */
    List<PastTurn> turnsOf(String callerId, long session) {
        return requireNonNullElse(lists.getIfPresent(listName(callerId, session)), List.<PastTurn>of()).stream()
                .filter(turn -> turn.session() == session)
                .toList();
    }

    /** @param replaced an earlier turn that is no longer needed */
    void add(String callerId, PastTurn turn, @Nullable PastTurn replaced) {
        String name = listName(callerId, turn.session());
        lists.asMap()
                .merge(
                        name,
                        List.of(turn),
                        (older, added) -> Stream.concat(added.stream(), older.stream())
                                .filter(each -> !each.equals(replaced))
                                .limit(TURNS_PER_LIST)
                                .toList());
        if (redis.isUp()) {
            List<String> arguments = List.of(
                    turn.encode(),
                    replaced == null ? "" : replaced.encode(),
                    Integer.toString(TURNS_PER_LIST),
                    Long.toString(TTL.toSeconds()));
            redis.run(ADD_SCRIPT, List.of(name), arguments).subscribe();
        }
    }

    private static String listName(String callerId, long session) {
        return "turns:" + callerId + ":" + Math.floorMod(session, LISTS_PER_KEY);
    }
}
