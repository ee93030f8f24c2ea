package io.drover.ledger.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.CapturedConsole;
import io.drover.testing.RunningDrover;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks what is recovered from the data directory after a crash. */
class RecoveryTest {
    static final String SETTINGS = """
        providers: [{name: p, type: openai-compatible, base-url: 'http://127.0.0.1:1'}]
        retention: 36500d
        """;

    @Test
    void whatACrashLeftIsRecordedOnceHoweverOftenItIsReplayed(@TempDir Path folder) throws IOException {
        Path journal = Files.createDirectories(folder.resolve("data/journal"));
        List<String> files = List.of(
                openEntry("1") + openEntry("2") + finalEntry("2") + openEntry("3"),
                finalEntry("1") + "\0\0\0 not a line\n" + finalEntry("4"),
                openEntry("5") + finalEntry("5").substring(0, 90));

        for (int start = 0; start < 2; start++) {
            for (int i = 0; i < files.size(); i++) {
                Files.writeString(journal.resolve("000000000000000" + i + ".log"), files.get(i));
            }
            CapturedConsole output = new CapturedConsole();
            try (RunningDrover drover = RunningDrover.start(folder, RunningDrover.configFile(SETTINGS))) {
                assertThat(drover.admin().get("/admin/calls").rows("outcome"))
                        .containsExactly("interrupted", "ok", "interrupted", "ok", "ok");
                assertThat(drover.admin().get("/admin/usage?group_by=key").rows("calls", "cost_usd"))
                        .containsExactly("5 0.00000125");
                assertThat(output.awaitLine("was cut short")).contains("0000000000000002.log");
                assertThat(output.awaitLine("cannot be read")).contains("0000000000000001.log");
                assertThat(journal.toFile().list()).containsExactly("0000000000000001.log.damaged");
            }
        }
    }

    @Test
    void anEntryCutAtAnyByteLosesNoOtherAndIsNotTakenForDamage() {
        String whole = finalEntry("2").strip();
        for (int length = 1; length < whole.length(); length++) {
            JournalSegment segment =
                    JournalSegment.parse((finalEntry("1") + whole.substring(0, length)).getBytes(UTF_8));

            assertThat(segment.latestEntries()).hasSize(1);
            assertThat(segment.truncated()).isTrue();
            assertThat(segment.unreadableEntries()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        1 F                 | 2 F
        F call_0            | F call_9
        "crew"              | null
        "crew",             | ''
        [11,12,13,14,15]    | null
        [["m1"              | [null,["m1"
        200                 | "fine"
        """)
    void aDamagedEntryIsCountedAndTheEntryBeforeItStandsForItsCall(String good, String bad) {
        JournalSegment segment =
                JournalSegment.parse((openEntry("1") + finalEntry("1").replace(good, bad)).getBytes(UTF_8));

        assertThat(segment.unreadableEntries()).isOne();
        assertThat(segment.latestEntries()).map(JournalEntry::isFinal).containsExactly(false);
    }

    private static String finalEntry(String mark) {
        return StoredFormatTest.FORMAT_1_ENTRY.replace("aaaa", mark.repeat(4));
    }

    private static String openEntry(String mark) {
        return finalEntry(mark).replace("1 F", "1 O").replace("200,\"ok\"", "500,\"interrupted\"");
    }
}
