package io.drover.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.dialect.json.JsonCursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Cuts JSON into pieces that the next turn of a conversation will have too. A long string is a piece of its own, so it
 * is shared wherever it appears: with or without a cache mark beside it, in a reply and in the history that repeats it.
 * The pieces, joined, are the original bytes.
 */
public final class ContentSplitter {
    /** A smaller piece would cost more as a row than sharing it saves. */
    private static final int MIN_PIECE_BYTES = 512;

    /** SQLite rewrites a whole row to change its count of references. */
    private static final int MAX_PIECE_BYTES = 64 * 1024;

    /** These members of a request begin a piece, so that a change to what comes before them does not move their cuts. */
    private static final Set<String> SECTIONS = Set.of("messages", "input", "contents", "system", "tools");

    private final byte[] json;
    private final JsonCursor cursor;
    private final List<Piece> pieces = new ArrayList<>();
    private int lastCut;

    private ContentSplitter(byte[] json, JsonCursor cursor) {
        this.json = json;
        this.cursor = cursor;
    }

    /** Returns the tree of the JSON object that has {@code request}, {@code reply} and perhaps {@code error}. */
    static Piece split(CallContent content) {
        List<Piece> members = new ArrayList<>();
        addMember(members, "{\"request\":", content.request());
        addMember(members, ",\"reply\":", content.reply());
        if (content.error() != null) {
            addMember(members, ",\"error\":", content.error());
        }
        members.add(Piece.ofText("}".getBytes(UTF_8)));
        return Piece.treeOf(members);
    }

    /** Returns the tree of one JSON object. */
    public static Piece split(byte[] json) {
        return Piece.treeOf(piecesOf(json));
    }

    private static void addMember(List<Piece> members, String opening, byte[] json) {
        members.add(Piece.ofText(opening.getBytes(UTF_8)));
        members.addAll(piecesOf(json));
    }

    private static List<Piece> piecesOf(byte[] json) {
        try (JsonCursor cursor = new JsonCursor(json, 0, json.length)) {
            return new ContentSplitter(json, cursor).splitBody();
        }
    }

    private List<Piece> splitBody() {
        // Whatever comes before the value, such as a byte order mark, could not be part of a larger document.
        lastCut = cursor.startOffset();
        cursor.forEachMember(name -> {
            if (SECTIONS.contains(name)) {
                cutAt(cursor.startOffset());
            }
            splitValue();
        });
        cutAt(cursor.skipToEnd());
        return pieces;
    }

    private void splitValue() {
        if (cursor.isText()) {
            int length = cursor.textBytes();
            if (length >= MIN_PIECE_BYTES) {
                int start = cursor.startOffset();
                cutAt(start);
                cutAt(start + length + 2);
            }
        } else if (cursor.isArray()) {
            cursor.forEachItem(this::splitValue);
        } else if (cursor.isObject()) {
            cursor.forEachMember(name -> splitValue());
            int end = cursor.startOffset() + 1;
            if (end - lastCut >= MIN_PIECE_BYTES) {
                cutAt(end);
            }
        }
    }

    private void cutAt(int offset) {
        while (lastCut < offset) {
            int end = Math.min(offset, lastCut + MAX_PIECE_BYTES);
            pieces.add(Piece.ofText(Arrays.copyOfRange(json, lastCut, end)));
            lastCut = end;
        }
    }
}
