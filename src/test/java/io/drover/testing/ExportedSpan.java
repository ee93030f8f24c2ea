package io.drover.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A span as a collector receives it, read from the protobuf of an OTLP export. The field numbers are those of OTLP's
 * {@code trace.proto} and {@code common.proto}.
 *
 * @param attributes each value is a String, Boolean, Long, Double or List, as it was typed on the wire
 */
public record ExportedSpan(
        String traceId,
        String parentId,
        String name,
        boolean isClient,
        boolean isError,
        Map<String, Object> attributes,
        List<String> events) {

    private static final long KIND_CLIENT = 3;
    private static final long STATUS_ERROR = 2;

    public static List<ExportedSpan> allIn(ReceivedRequest export) {
        return new Field(0, 0, ByteBuffer.wrap(export.bytes()))
                .all(1).stream()
                        .flatMap(resource -> resource.all(2).stream())
                        .flatMap(scope -> scope.all(2).stream())
                        .map(ExportedSpan::of)
                        .toList();
    }

    private static ExportedSpan of(Field span) {
        Map<String, Object> attributes = new TreeMap<>();
        span.all(9).forEach(pair -> attributes.put(pair.first(1).text(), valueOf(pair.first(2))));
        return new ExportedSpan(
                span.first(1).hex(),
                span.first(4).hex(),
                span.first(5).text(),
                span.first(6).scalar() == KIND_CLIENT,
                span.first(15).first(3).scalar() == STATUS_ERROR,
                attributes,
                span.all(11).stream().map(event -> event.first(2).text()).toList());
    }

    private static Object valueOf(Field anyValue) {
        Field value = anyValue.members().get(0);
        return switch (value.number()) {
            case 1 -> value.text();
            case 2 -> value.scalar() != 0;
            case 3 -> value.scalar();
            case 4 -> Double.longBitsToDouble(value.scalar());
            default -> value.all(1).stream().map(ExportedSpan::valueOf).toList();
        };
    }

    /** A protobuf field, which holds either a number or bytes. */
    @SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
    private record Field(int number, long scalar, ByteBuffer content) {
        private static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

        List<Field> members() {
            ByteBuffer in = content.duplicate().order(ByteOrder.LITTLE_ENDIAN);
            List<Field> members = new ArrayList<>();
            while (in.hasRemaining()) {
                int tag = (int) readVarint(in);
                members.add(
                        switch (tag & 7) {
                            case 0 -> new Field(tag >> 3, readVarint(in), EMPTY);
                            case 1 -> new Field(tag >> 3, in.getLong(), EMPTY);
                            case 5 -> new Field(tag >> 3, in.getInt(), EMPTY);
                            default -> new Field(tag >> 3, 0, readBytes(in));
                        });
            }
            return members;
        }

        List<Field> all(int wanted) {
            return members().stream().filter(field -> field.number() == wanted).toList();
        }

        Field first(int wanted) {
            return all(wanted).stream().findFirst().orElse(new Field(wanted, 0, EMPTY));
        }

        String text() {
            return new String(content.array(), UTF_8);
        }

        String hex() {
            return HexFormat.of().formatHex(content.array());
        }

        private static ByteBuffer readBytes(ByteBuffer in) {
            byte[] bytes = new byte[(int) readVarint(in)];
            in.get(bytes);
            return ByteBuffer.wrap(bytes);
        }

        private static long readVarint(ByteBuffer in) {
            long value = 0;
            for (int shift = 0; ; shift += 7) {
                byte next = in.get();
                value |= (next & 0x7FL) << shift;
                if (next >= 0) {
                    return value;
                }
            }
        }
    }
}
