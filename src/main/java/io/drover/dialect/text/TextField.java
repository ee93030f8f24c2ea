package io.drover.dialect.text;

import io.drover.dialect.json.ByteRange;
import io.drover.dialect.json.Json;
import io.drover.dialect.scan.BodyPatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A JSON token that holds text, and knows how an edit of that text is written back into the request's bytes. */
sealed interface TextField {

    void addTextsTo(List<String> texts);

    default int textCount() {
        return 1;
    }

    /**
     * @param edits this field's edits, in order
     * @param firstText the index that the edits have for this field's first text
     */
    List<BodyPatcher.Edit> patchesFor(byte[] json, List<TextEdit> edits, int firstText);

    /** A string, which keeps its spelling outside the edited ranges. */
    record Plain(int openingQuote, String text) implements TextField {

        @Override
        public void addTextsTo(List<String> texts) {
            texts.add(text);
        }

        @Override
        public List<BodyPatcher.Edit> patchesFor(byte[] json, List<TextEdit> edits, int firstText) {
            List<BodyPatcher.Edit> patches = new ArrayList<>(edits.size());
            int position = openingQuote + 1;
            int chars = 0;
            for (TextEdit edit : edits) {
                int from = skip(json, position, edit.start() - chars);
                position = skip(json, from, edit.end() - edit.start());
                chars = edit.end();
                patches.add(new BodyPatcher.Edit(new ByteRange(from, position), Json.escape(edit.replacement())));
            }
            return patches;
        }

        private static int skip(byte[] json, int from, int chars) {
            int position = from;
            int left = chars;
            while (left > 0) {
                int lead = json[position] & 0xFF;
                if (lead == '\\') {
                    position += json[position + 1] == 'u' ? 6 : 2;
                } else {
                    position += lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
                }
                left -= lead < 0xF0 ? 1 : 2;
            }
            if (left < 0) {
                throw new IllegalArgumentException("A range ends inside a surrogate pair");
            }
            return position;
        }
    }

    /** A string that holds JSON, as a tool call's arguments do. */
    record NestedJson(int openingQuote, RequestTexts inner) implements TextField {

        @Override
        public void addTextsTo(List<String> texts) {
            texts.addAll(inner.texts());
        }

        @Override
        public int textCount() {
            return inner.texts().size();
        }

        @Override
        public List<BodyPatcher.Edit> patchesFor(byte[] json, List<TextEdit> edits, int firstText) {
            List<TextEdit> outerEdits = new ArrayList<>(edits.size());
            int position = 0;
            int end = 0;
            for (BodyPatcher.Edit patch : inner.patchesFor(edits, firstText)) {
                int start = end + countChars(position, patch.range().from());
                position = patch.range().to();
                end = start + countChars(patch.range().from(), position);
                outerEdits.add(new TextEdit(0, start, end, patch.text()));
            }
            return new Plain(openingQuote, "").patchesFor(json, outerEdits, 0);
        }

        private int countChars(int from, int to) {
            int chars = 0;
            for (int i = from; i < to; i++) {
                int unsigned = inner.json()[i] & 0xFF;
                chars += unsigned >= 0xF0 ? 2 : (unsigned & 0xC0) == 0x80 ? 0 : 1;
            }
            return chars;
        }
    }

    /** A token that an edit replaces whole, by the string that {@code encoder} makes of the edited text. */
    record Encoded(ByteRange token, String text, UnaryOperator<String> encoder) implements TextField {

        @Override
        public void addTextsTo(List<String> texts) {
            texts.add(text);
        }

        @Override
        public List<BodyPatcher.Edit> patchesFor(byte[] json, List<TextEdit> edits, int firstText) {
            StringBuilder edited = new StringBuilder(text.length());
            int position = 0;
            for (TextEdit edit : edits) {
                edited.append(text, position, edit.start()).append(edit.replacement());
                position = edit.end();
            }
            edited.append(text, position, text.length());
            return List.of(new BodyPatcher.Edit(token, Json.quote(encoder.apply(edited.toString()))));
        }
    }
}
