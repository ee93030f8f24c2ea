package io.drover.dialect.translation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.conversation.Usage;
import io.drover.dialect.codec.MemoryFootprint;
import io.drover.dialect.sse.SseEvent;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that translations and accumulators report the heap that many tools or tool calls really take. */
class TranslationFootprintTest {
    private static final DialectPair PAIR = new DialectPair(Dialect.RESPONSES, Dialect.CHAT);
    private static final int COUNT = 3000;

    /** Many copies are measured together, so that the other threads of the test run hardly affect the result. */
    private static final int COPIES = 20;

    private static final long TOLERANCE_BYTES = 150_000;

    /** A call without arguments is never complete, so every call after it is held back. */
    @ParameterizedTest
    @ValueSource(strings = {"{}", ""})
    void aTranslationReportsItsToolCalls(String arguments) {
        assertReportsItsHeap(() -> translationOfToolCalls(arguments));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", ""})
    void anAccumulatorReportsItsToolCalls(String arguments) {
        assertReportsItsHeap(() -> {
            ReplyAccumulator accumulator = new ReplyAccumulator(Dialect.CHAT);
            accumulator.onEvents(toolCallEvents(arguments));
            return accumulator;
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", ""})
    void theEndOfAStreamIsCoveredWithItsCopies(String arguments) {
        Translation translation = translationOfToolCalls(arguments);
        long reported = translation.bytesNeededToFinish();

        List<SseEvent> ending = translation.endStream(List.of(), Usage.NONE, 0);

        // The last event exists as a tree, in the writer's buffer and as an array before it becomes an event.
        long copies = 5L * ending.get(ending.size() - 1).raw().length;
        assertThat(reported)
                .isGreaterThan(copies
                        + ending.stream().mapToLong(event -> event.raw().length).sum());
    }

    @ParameterizedTest
    @ValueSource(strings = {"valid_", "in.valid."})
    void aTranslationReportsItsTools(String prefix) {
        assertReportsItsHeap(() -> translationWithTools(prefix, COUNT));
    }

    @Test
    void functionsThatKeepTheirNamesAreNotStored() {
        assertThat(translationWithTools("valid_", COUNT).retainedBytes())
                .isEqualTo(translationWithTools("valid_", 1).retainedBytes());
    }

    @Test
    void aVeryLongNamespaceIsRefused() {
        String body = DialectPair.requestWith(
                Dialect.RESPONSES, "\"tools\":[{\"type\":\"namespace\",\"name\":\"" + "n".repeat(257) + "\"}]");

        assertThatThrownBy(() -> PAIR.translateRequest(body)).hasMessageContaining("at most 256 characters");
    }

    private static Translation translationWithTools(String prefix, int count) {
        String tools = IntStream.range(0, count)
                .mapToObj(i -> "{\"type\":\"function\",\"name\":\"" + prefix + i + "\"}")
                .collect(Collectors.joining(",", "\"tools\":[", "]"));
        Translation translation =
                PAIR.translation(DialectPair.requestWith(Dialect.RESPONSES, tools), DialectPair.targetProfile(true));
        translation.takeRequest(Operation.GENERATE);
        return translation;
    }

    private static Translation translationOfToolCalls(String arguments) {
        Translation translation = translationWithTools("valid_", 1);
        translation.translateEvents(toolCallEvents(arguments));
        return translation;
    }

    private static List<SseEvent> toolCallEvents(String arguments) {
        return IntStream.range(0, COUNT)
                .mapToObj(i -> "{'choices':[{'delta':{'tool_calls':[{'index':" + i + ",'id':'call_00000000" + i
                        + "','function':{'name':'" + "f".repeat(100) + "','arguments':'" + arguments + "'}}]}}]}")
                .map(json -> SseEvent.of("", json.replace('\'', '"').getBytes(UTF_8)))
                .toList();
    }

    private static void assertReportsItsHeap(Supplier<MemoryFootprint> factory) {
        long before = usedHeapBytes();
        List<MemoryFootprint> copies =
                IntStream.range(0, COPIES).mapToObj(i -> factory.get()).toList();
        long measured = (usedHeapBytes() - before) / COPIES;

        assertThat(copies)
                .allSatisfy(copy -> assertThat(copy.retainedBytes()).isGreaterThan(measured - TOLERANCE_BYTES));
    }

    private static long usedHeapBytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
