package io.drover.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.springframework.core.io.ClassPathResource;

/**
 * A Lua script from {@code redis/} on the class path, with {@code common.lua} put before it. Each script makes one
 * atomic decision, and returns a list of strings.
 */
public record RedisScript(String text) {
    public static RedisScript load(String name) {
        // The text is sent with every run, so comments are blanked. Line numbers in Redis's errors stay the same.
        return new RedisScript((read("common") + read(name)).replaceAll("(?m)^ *--.*", ""));
    }

    private static String read(String name) {
        try {
            return new ClassPathResource("redis/" + name + ".lua").getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
