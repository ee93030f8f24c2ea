package io.drover.capture;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.drover.common.Digests;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A node of the tree in which content is stored: either text, or a list of other pieces. Its hash covers all that is
 * below it, so calls that begin alike share whole branches, and a new turn adds only a few short lists.
 *
 * @param body the text, or the hashes of the children joined by commas
 */
public record Piece(String hash, byte[] body, List<Piece> children) {
    private static final String TEXT_PREFIX = "t";
    private static final String LIST_PREFIX = "l";
    private static final int HASH_BYTES = 16;
    private static final int MIN_CHILDREN = 3;
    private static final int MAX_CHILDREN = 16;

    static Piece ofText(byte[] text) {
        return new Piece(hashOf(TEXT_PREFIX, text), text, List.of());
    }

    /** Returns the root of a tree that has these pieces, in order, as its leaves. */
    static Piece treeOf(List<Piece> pieces) {
        if (pieces.size() == 1) {
            return pieces.get(0);
        }
        List<Piece> lists = new ArrayList<>();
        int from = 0;
        for (int to = 1; to <= pieces.size(); to++) {
            // A hash decides where a list ends, so that a piece added early on does not shift all the later lists.
            boolean endsList =
                    to - from >= MIN_CHILDREN && pieces.get(to - 1).hash().hashCode() % 4 == 0;
            if (endsList || to - from == MAX_CHILDREN || to == pieces.size()) {
                lists.add(ofList(pieces.subList(from, to)));
                from = to;
            }
        }
        return treeOf(lists);
    }

    public static boolean isList(String hash) {
        return hash.startsWith(LIST_PREFIX);
    }

    public static List<String> hashesIn(byte[] listBody) {
        return List.of(new String(listBody, US_ASCII).split(",", -1));
    }

    private static Piece ofList(List<Piece> children) {
        byte[] body = children.stream()
                .map(Piece::hash)
                .collect(Collectors.joining(","))
                .getBytes(US_ASCII);
        return new Piece(hashOf(LIST_PREFIX, body), body, children);
    }

    private static String hashOf(String prefix, byte[] body) {
        return prefix + HexFormat.of().formatHex(Digests.sha256(body), 0, HASH_BYTES);
    }
}
