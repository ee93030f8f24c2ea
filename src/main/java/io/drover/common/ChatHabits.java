package io.drover.common;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a server, or one of its models, speaks the Chat dialect.
 *
 * @param refusedFields the top-level fields that make it refuse a request
 */
public record ChatHabits(Set<ChatHabit> habits, Set<String> refusedFields) {
    /** The habits of a server of which nothing is known. It is sent the request that most servers accept. */
    public static final ChatHabits NONE = of();

    public static ChatHabits of(ChatHabit... habits) {
        return new ChatHabits(Set.of(habits), Set.of());
    }

    public ChatHabits refusing(String... fields) {
        return and(new ChatHabits(Set.of(), Set.of(fields)));
    }

    public ChatHabits and(ChatHabits other) {
        return new ChatHabits(union(habits, other.habits), union(refusedFields, other.refusedFields));
    }

    public boolean has(ChatHabit habit) {
        return habits.contains(habit);
    }

    public boolean refuses(String field) {
        return refusedFields.contains(field);
    }

    private static <T> Set<T> union(Set<T> first, Set<T> second) {
        return Stream.concat(first.stream(), second.stream()).collect(Collectors.toUnmodifiableSet());
    }
}
