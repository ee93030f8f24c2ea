package io.drover.gateway.conversation;

import io.drover.access.ExhaustedBudgetGuard;
import io.drover.gateway.call.Call;
import io.drover.memory.ConversationId;
import io.drover.memory.ConversationRepository;
import io.drover.memory.StorageQuota;
import io.drover.store.Database;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Reserves storage quota for a turn before the call costs anything, and stores the turn afterwards. */
@Component
final class ConversationTurnStorage {
    /** The storage quota reserved for one turn. It is released if the call ends without having stored the turn. */
    final class Reservation {
        private final ConversationId conversationId;
        private final StorageQuota.Reservation quotaReservation;
        private final AtomicBoolean stored = new AtomicBoolean();

        private Reservation(ConversationId conversationId, StorageQuota.Reservation quotaReservation) {
            this.conversationId = conversationId;
            this.quotaReservation = quotaReservation;
        }

        /**
         * Calls {@link ConversationRepository#append} and releases the reservation in the same transaction. This method
         * blocks.
         */
        void append(List<JsonNode> systemMessages, List<JsonNode> turn, boolean mayBeNew) {
            database.inTransaction(() -> {
                store.append(conversationId, systemMessages, turn, mayBeNew);
                quota.release(quotaReservation);
            });
            stored.set(true);
        }

        /** If the database cannot be reached, the reservation expires by itself. */
        private void releaseIfUnused() {
            if (!stored.get()) {
                database.call(() -> {
                            quota.release(quotaReservation);
                            return true;
                        })
                        .onErrorComplete()
                        .subscribe();
            }
        }
    }

    private final ConversationRepository store;
    private final StorageQuota quota;
    private final ExhaustedBudgetGuard budgetCheck;
    private final Database database;

    ConversationTurnStorage(
            ConversationRepository store, StorageQuota quota, ExhaustedBudgetGuard budgetCheck, Database database) {
        this.store = store;
        this.quota = quota;
        this.budgetCheck = budgetCheck;
        this.database = database;
    }

    /**
     * Fails if the key's budget is spent or the messages exceed its storage quota. The result arrives on the call's
     * event loop.
     */
    Mono<Reservation> reserve(Call call, ConversationId conversationId, List<JsonNode> messages) {
        Mono<Reservation> reserved = budgetCheck
                .requireBudgetLeft(call.caller().payers())
                .then(database.call(() -> new Reservation(conversationId, quota.reserve(conversationId, messages))))
                .cache();
        return call.scope()
                .acquire(reserved, granted -> call.scope().onClose(granted::releaseIfUnused))
                .then(reserved);
    }
}
