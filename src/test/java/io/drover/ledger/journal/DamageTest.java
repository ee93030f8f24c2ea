package io.drover.ledger.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.store.Database;
import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Checks what happens to stored calls whose bytes have been damaged. */
class DamageTest extends GatewayTest {
    @Test
    void noFlippedBitChangesACallOrLosesItsNeighbour() {
        List<JournalEntry> entries = List.of(entry("1", false), entry("2", true), entry("1", true), entry("3", true));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (JournalEntry entry : entries) {
            int from = file.size();
            JournalEntryFormat.write(entry, file);
            byte[] whole = bytesOf(entries);
            for (int bit = from * 8; bit < file.size() * 8; bit++) {
                byte[] damaged = whole.clone();
                damaged[bit / 8] ^= (byte) (1 << (bit % 8));
                boolean inLineFeed = bit / 8 == file.size() - 1;
                List<JournalEntry> others = entries.stream()
                        .filter(other -> inLineFeed || !other.equals(entry))
                        .toList();

                JournalSegment segment = JournalSegment.parse(damaged);

                assertThat(segment.latestEntries())
                        .as("bit %d", bit)
                        .isEqualTo(JournalSegment.parse(bytesOf(others)).latestEntries());
                assertThat(segment.lostFinalCallIds().contains(entry.call().id()))
                        .as("bit %d", bit)
                        .isEqualTo(entry.isFinal() && !inLineFeed);
            }
        }
    }

    @Test
    void aLineDoesNotEscapeItsChecksumByClaimingFormat1() {
        byte[] stored = bytesOf(List.of(entry("1", true)));
        stored[0] = '1';

        assertThat(JournalSegment.parse(stored).latestEntries()).isEmpty();
    }

    @Test
    void aCallWhoseFinalEntryIsDamagedIsRecordedAsAnEstimateWithoutARestart() throws IOException {
        serve("openai");
        JournalFiles journalFiles = drover.bean(JournalFiles.class);
        Path folder = drover.dataDir().resolve("journal");
        ClientResponse answer;
        // Holding the importer's lock pauses imports.
        synchronized (drover.bean(JournalImporter.class)) {
            answer = client.chat("m");
            await().until(() -> journalFiles.activeBytes() == 0);
            for (Path file : filesIn(folder)) {
                Files.writeString(
                        file, Files.readString(file, ISO_8859_1).replace(",0.00007,", ",8.00007,"), ISO_8859_1);
            }
        }

        JsonNode call = drover.awaitRecord(answer);

        assertThat(call.path("estimated").asBoolean()).isTrue();
        assertThat(call.path("cost_usd").asDouble()).isStrictlyBetween(0.0, 0.001);
        output.awaitLine("cannot be read");
    }

    @Test
    void anotherReplicasUnreadableRowStaysAndHoldsUpNoOther() {
        serve("openai", "retention: 36500d");
        Database database = drover.bean(Database.class);
        String readable = StoredFormatTest.FORMAT_1_ENTRY.replace("01a000000000aaaa", "010000000000aaaa");
        String id = JournalEntryFormat.peekCallId(readable);
        database.batch(
                "INSERT INTO open_calls (id, replica, line) VALUES (?, 'elsewhere', ?)",
                List.of(List.of("call_00", "{\"format\":3}"), List.of(id, readable.substring(readable.indexOf('[')))),
                row -> row);

        drover.bean(JournalImporter.class).recordAbandonedCalls();

        assertThat(admin.get("/admin/calls/" + id).status()).isEqualTo(200);
        assertThat(database.jdbc()
                        .sql("DELETE FROM open_calls WHERE replica = 'elsewhere'")
                        .update())
                .isOne();
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static JournalEntry entry(String mark, boolean isFinal) {
        String text = StoredFormatTest.FORMAT_1_ENTRY.strip().replace("aaaa", mark.repeat(4));
        return JournalEntryFormat.parse(
                        isFinal ? text : text.replace("1 F", "1 O").replace("200,\"ok\"", "500,\"interrupted\""))
                .orElseThrow();
    }

    private static byte[] bytesOf(List<JournalEntry> entries) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        entries.forEach(entry -> JournalEntryFormat.write(entry, bytes));
        return bytes.toByteArray();
    }
}
