package io.drover.ledger.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The parsed content of one file of the journal.
 *
 * @param latestEntries the last readable entry of each call
 * @param truncated whether the file ends in the middle of an entry, as it may after a crash or on a full disk
 * @param unreadableEntries how many complete entries could not be read
 * @param lostFinalCallIds the ids of the calls that have ended, but whose final entry is unreadable
 */
record JournalSegment(
        List<JournalEntry> latestEntries, boolean truncated, int unreadableEntries, Set<String> lostFinalCallIds) {
    static JournalSegment parse(byte[] content) {
        // With one character for each byte, a damaged byte cannot change how its neighbours are decoded.
        String text = new String(content, ISO_8859_1);
        List<String> storedEntries = new ArrayList<>();
        for (String line : text.split("\n", -1)) {
            if (!line.isBlank()) {
                storedEntries.addAll(JournalEntryFormat.splitEntries(line));
            }
        }
        Map<String, JournalEntry> latestEntries = new TreeMap<>();
        Set<String> lostFinalCallIds = new HashSet<>();
        boolean truncated = false;
        int unreadableEntries = 0;
        for (int i = storedEntries.size() - 1; i >= 0; i--) {
            String stored = storedEntries.get(i);
            if (latestEntries.containsKey(JournalEntryFormat.peekCallId(stored))) {
                continue;
            }
            Optional<JournalEntry> entry = JournalEntryFormat.parse(stored);
            if (entry.isPresent()) {
                latestEntries.put(entry.get().call().id(), entry.get());
            } else if (i == storedEntries.size() - 1 && !text.endsWith("\n")) {
                truncated = true;
            } else {
                unreadableEntries++;
                lostFinalCallIds.addAll(JournalEntryFormat.finalCallIdsOf(stored));
            }
        }
        return new JournalSegment(List.copyOf(latestEntries.values()), truncated, unreadableEntries, lostFinalCallIds);
    }
}
