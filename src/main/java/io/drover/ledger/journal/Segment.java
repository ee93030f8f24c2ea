package io.drover.ledger.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What one file of the journal holds.
 *
 * @param latest the last line of each call
 * @param torn whether the file ends in the middle of a line, as after a crash or on a full disk
 * @param unreadable how many whole lines could not be read
 */
record Segment(List<Line> latest, boolean torn, int unreadable) {
    static Segment of(byte[] content) {
        String text = new String(content, UTF_8);
        List<String> lines = text.lines().toList();
        Map<String, Line> latest = new TreeMap<>();
        boolean torn = false;
        int unreadable = 0;
        for (int i = lines.size() - 1; i >= 0; i--) {
            if (!lines.get(i).isBlank() && !latest.containsKey(Line.idIn(lines.get(i)))) {
                Optional<Line> line = Line.parse(lines.get(i));
                if (line.isPresent()) {
                    latest.put(line.get().call().id(), line.get());
                } else if (i == lines.size() - 1 && !text.endsWith("\n")) {
                    torn = true;
                } else {
                    unreadable++;
                }
            }
        }
        return new Segment(List.copyOf(latest.values()), torn, unreadable);
    }
}
