package io.drover.dialect.json;

import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Counts the tokens of JSON, which tell how much memory its tree would take. */
public final class JsonTokenCounter {
    private JsonTokenCounter() {}

    /** Counts the names, values and brackets in {@code json}, up to the first syntax error. */
    public static long count(byte[] json) {
        long tokens = 0;
        try (JsonParser parser = Json.MAPPER.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                tokens++;
                // A tool call's arguments are JSON inside a string, and a translation parses them too.
                if (token == JsonToken.VALUE_STRING && "arguments".equals(parser.currentName())) {
                    tokens += countDelimiters(
                            json, (int) parser.currentTokenLocation().getByteOffset());
                }
            }
            return tokens;
        } catch (JacksonException e) {
            return tokens;
        }
    }

    /** Each name or value follows a delimiter, so the tokens in a string can be counted without decoding it. */
    private static long countDelimiters(byte[] json, int openingQuote) {
        long count = 0;
        for (int at = openingQuote + 1; at < json.length && json[at] != '"'; at += json[at] == '\\' ? 2 : 1) {
            if (json[at] == '{' || json[at] == '[' || json[at] == ',' || json[at] == ':') {
                count++;
            }
        }
        return count;
    }

    /** Counts the remaining tokens, and closes the parser. */
    public static long count(JsonParser parser) {
        long tokens = 0;
        try (parser) {
            while (parser.nextToken() != null) {
                tokens++;
            }
            return tokens;
        } catch (JacksonException e) {
            return tokens;
        }
    }
}
