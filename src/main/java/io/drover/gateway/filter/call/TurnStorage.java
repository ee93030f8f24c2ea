package io.drover.gateway.filter.call;

import io.drover.access.SpentBudgetCheck;
import io.drover.gateway.call.Call;
import io.drover.memory.ConversationId;
import io.drover.memory.ConversationStore;
import io.drover.memory.StorageQuota;
import io.drover.store.Database;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Finds room for a turn of a stored conversation before the call costs anything, and stores the turn there afterwards. */
@Component
final class TurnStorage {
    /** The room for one turn. It is given back if the call ends without having stored the turn. */
    final class Reservation {
        private final ConversationId name;
        private final StorageQuota.Reservation reservation;
        private final AtomicBoolean used = new AtomicBoolean();

        private Reservation(ConversationId name, StorageQuota.Reservation reservation) {
            this.name = name;
            this.reservation = reservation;
        }

        /** Does what {@link ConversationStore#append} does, and gives the room back in the same transaction. Blocks. */
        void append(List<JsonNode> opening, List<JsonNode> turn, boolean mayBeNew) {
            database.inTransaction(() -> {
                store.append(name, opening, turn, mayBeNew);
                quota.release(reservation);
            });
            used.set(true);
        }

        /** If the database cannot be told, the reservation expires by itself. */
        private void giveBack() {
            if (!used.get()) {
                database.call(() -> {
                            quota.release(reservation);
                            return true;
                        })
                        .onErrorComplete()
                        .subscribe();
            }
        }
    }

    private final ConversationStore store;
    private final StorageQuota quota;
    private final SpentBudgetCheck spent;
    private final Database database;

    TurnStorage(ConversationStore store, StorageQuota quota, SpentBudgetCheck spent, Database database) {
        this.store = store;
        this.quota = quota;
        this.spent = spent;
        this.database = database;
    }

    /** Fails if the key's budget is spent or its quota has no room for the messages. It answers on the call's event loop. */
    Mono<Reservation> reserve(Call call, ConversationId name, List<JsonNode> messages) {
        Mono<Reservation> room = spent.requireBudgetLeft(call.caller().payers())
                .then(database.call(() -> new Reservation(name, quota.reserve(name, messages))))
                .cache();
        return call.scope()
                .acquire(room, granted -> call.scope().onClose(granted::giveBack))
                .then(room);
    }
}
