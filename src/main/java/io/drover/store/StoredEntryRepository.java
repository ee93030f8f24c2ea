package io.drover.store;

import io.drover.config.ConfigException;
import io.drover.config.EntryKind;
import io.drover.config.StoredEntries;
import io.drover.config.StoredEntry;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Keeps the teams and models that were made by API. Every method blocks. */
@Component
public final class StoredEntryRepository {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private final Database database;

    StoredEntryRepository(Database database) {
        this.database = database;
    }

    public long revision() {
        return RevisionCounter.TEAMS_AND_MODELS.latest(database);
    }

    /**
     * Reads all entries, in the same order on every replica and database.
     *
     * @param known entries that need not be bound again if they are unchanged
     */
    public StoredEntries load(StoredEntries known) {
        // The revision is read first, so that a change between the two queries is loaded again and not missed.
        long revision = revision();
        return new StoredEntries(
                revision,
                Stream.of(EntryKind.values()).flatMap(kind -> load(kind, known)).toList());
    }

    /** Runs a change in a transaction that waits for all other changes, on any replica. */
    public <T> T inNextRevision(Supplier<T> change) {
        return RevisionCounter.TEAMS_AND_MODELS.inNextRevision(database, next -> change.get());
    }

    public void save(StoredEntry entry) {
        database.jdbc()
                .sql(
                        "INSERT INTO config_entries (kind, name, fields) VALUES (?, ?, ?) ON CONFLICT (kind, name) DO UPDATE SET fields = excluded.fields")
                .params(entry.kind().label(), entry.name(), entry.json().toString())
                .update();
    }

    public void delete(StoredEntry entry) {
        database.jdbc()
                .sql("DELETE FROM config_entries WHERE kind = ? AND name = ?")
                .params(entry.kind().label(), entry.name())
                .update();
    }

    private Stream<StoredEntry> load(EntryKind kind, StoredEntries known) {
        Map<String, StoredEntry> knownByName =
                known.of(kind).collect(Collectors.toMap(StoredEntry::name, entry -> entry));
        return database
                .jdbc()
                .sql("SELECT name, fields FROM config_entries WHERE kind = ?")
                .param(kind.label())
                .query((row, number) -> {
                    String name = row.getString("name");
                    String fields = row.getString("fields");
                    StoredEntry entry = knownByName.get(name);
                    return entry != null && entry.json().toString().equals(fields) ? entry : read(kind, name, fields);
                })
                .list()
                .stream()
                .sorted(Comparator.comparing(StoredEntry::name));
    }

    private static StoredEntry read(EntryKind kind, String name, String fields) {
        try {
            return StoredEntry.read(kind, name, MAPPER.readValue(fields, ObjectNode.class));
        } catch (JacksonException | NumberFormatException e) {
            return new StoredEntry(
                    kind,
                    name,
                    MAPPER.createObjectNode(),
                    null,
                    new ConfigException("the stored fields are not a JSON object."));
        }
    }
}
