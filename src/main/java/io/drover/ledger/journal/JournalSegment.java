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
 * What one file of the journal holds.
 *
 * @param latest the last readable line of each call
 * @param torn whether the file ends in the middle of a line, as after a crash or on a full disk
 * @param unreadable how many whole lines could not be read
 * @param endsLost the ids of calls that have ended, but whose final line is among the unreadable ones
 */
record JournalSegment(List<JournalEntry> latest, boolean torn, int unreadable, Set<String> endsLost) {
    static JournalSegment of(byte[] content) {
        // With one character for each byte, a damaged byte cannot change how its neighbours are decoded.
        String text = new String(content, ISO_8859_1);
        List<String> lines = new ArrayList<>();
        for (String line : text.split("\n", -1)) {
            if (!line.isBlank()) {
                lines.addAll(JournalEntryFormat.separate(line));
            }
        }
        Map<String, JournalEntry> latest = new TreeMap<>();
        Set<String> endsLost = new HashSet<>();
        boolean torn = false;
        int unreadable = 0;
        for (int i = lines.size() - 1; i >= 0; i--) {
            String stored = lines.get(i);
            if (latest.containsKey(JournalEntryFormat.idIn(stored))) {
                continue;
            }
            Optional<JournalEntry> line = JournalEntryFormat.parse(stored);
            if (line.isPresent()) {
                latest.put(line.get().call().id(), line.get());
            } else if (i == lines.size() - 1 && !text.endsWith("\n")) {
                torn = true;
            } else {
                unreadable++;
                endsLost.addAll(JournalEntryFormat.callsEndedBy(stored));
            }
        }
        return new JournalSegment(List.copyOf(latest.values()), torn, unreadable, endsLost);
    }
}
