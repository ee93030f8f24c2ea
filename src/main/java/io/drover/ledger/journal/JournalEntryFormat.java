package io.drover.ledger.journal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.ledger.CallRecord;
import io.drover.ledger.stored.StoredRecordCodec;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * Writes and parses the journal's entries, one to a line. Format 2 is {@code 2 O|F <call id> <checksum> <record>},
 * where O marks an open entry and F a final one. The checksum is the CRC-32C of the bytes before and after it. Format
 * 1, which is only read, has no checksum.
 *
 * <p>The text that these methods take has one character for each byte of the file.
 */
final class JournalEntryFormat {
    /**
     * Text from a caller cannot match this pattern, because a quotation mark in such text is stored with a backslash.
     */
    private static final Pattern ENTRY_HEADER =
            Pattern.compile("(?<version>[12]) (?<kind>[OF]) (?<id>\\w+) (?:(?<sum>[0-9a-f]{8}) )?(?=\\[\"\\k<id>\")");

    private static final Pattern CALL_ID = Pattern.compile(CallRecord.ID_PREFIX + "[0-9a-f]{28}");
    private static final int KIND_OFFSET = 2;
    private static final int ID_OFFSET = 4;
    /** The call's id appears twice within this many characters: before the checksum, and at the start of the record. */
    private static final int BOTH_IDS_END_OFFSET = 84;

    private JournalEntryFormat() {}

    static void write(JournalEntry entry, ByteArrayOutputStream out) {
        byte[] head = ((entry.isFinal() ? "2 F " : "2 O ") + entry.call().id() + " ").getBytes(UTF_8);
        byte[] record = StoredRecordCodec.encodeCall(entry.call());
        out.writeBytes(head);
        out.writeBytes(checksum(head, record).getBytes(UTF_8));
        out.write(' ');
        out.writeBytes(record);
        out.write('\n');
    }

    /** Returns empty if the entry is damaged, or is of a later format. */
    static Optional<JournalEntry> parse(String text) {
        Matcher header = ENTRY_HEADER.matcher(text);
        if (!header.lookingAt()) {
            return Optional.empty();
        }
        boolean trusted =
                header.group("version").equals("1") ? header.group("sum") == null : checksumMatches(text, header);
        if (!trusted) {
            return Optional.empty();
        }
        return StoredRecordCodec.decodeCall(
                        new String(text.substring(header.end()).getBytes(ISO_8859_1), UTF_8))
                .map(call -> new JournalEntry(header.group("kind").equals("F"), call));
    }

    /**
     * Returns the entries in the text between two line feeds. There is usually one, but a damaged line feed joins two
     * entries, and both of them are still good.
     */
    static List<String> splitEntries(String text) {
        if (isIntact(text)) {
            return List.of(text);
        }
        List<String> entries = new ArrayList<>();
        int from = 0;
        for (MatchResult next : ENTRY_HEADER.matcher(text).results().toList()) {
            if (next.start() > from) {
                entries.add(text.substring(from, next.start() - 1));
                from = next.start();
            }
        }
        String last = text.substring(from);
        String withoutLastByte = last.substring(0, last.length() - 1);
        entries.add(isIntact(withoutLastByte) ? withoutLastByte : last);
        return entries;
    }

    /**
     * Returns the call's id without parsing the entry, so that a reader can skip an entry that a later one has
     * replaced.
     */
    static String peekCallId(String text) {
        int end = text.indexOf(' ', ID_OFFSET);
        return end < 0 ? "" : text.substring(ID_OFFSET, end);
    }

    /**
     * Returns the ids that a damaged entry may have had, if it was a final entry. If one copy of the id is damaged, the
     * other is right.
     */
    static List<String> finalCallIdsOf(String damaged) {
        if (damaged.length() < BOTH_IDS_END_OFFSET) {
            return List.of();
        }
        char kind = damaged.charAt(KIND_OFFSET);
        boolean wasFinal = kind == 'F' || (kind != 'O' && !damaged.contains(CallRecord.INTERRUPTED));
        return wasFinal
                ? CALL_ID.matcher(damaged.substring(0, BOTH_IDS_END_OFFSET))
                        .results()
                        .map(MatchResult::group)
                        .toList()
                : List.of();
    }

    private static boolean isIntact(String text) {
        Matcher header = ENTRY_HEADER.matcher(text);
        return header.lookingAt() && checksumMatches(text, header);
    }

    private static boolean checksumMatches(String text, Matcher header) {
        String stated = header.group("sum");
        return stated != null
                && stated.equals(checksum(
                        text.substring(0, header.start("sum")).getBytes(ISO_8859_1),
                        text.substring(header.end()).getBytes(ISO_8859_1)));
    }

    private static String checksum(byte[] head, byte[] record) {
        CRC32C sum = new CRC32C();
        sum.update(head);
        sum.update(record);
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }
}
