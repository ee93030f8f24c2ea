package io.drover.store;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The contracts, on SQLite and this process's memory. */
class OneProcessTest implements LimitsContract, DatabaseContract {
    private static Installation gateway;

    @BeforeAll
    static void start(@TempDir Path folder) {
        gateway = Installation.single(folder);
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    @Override
    public Installation gateway() {
        return gateway;
    }
}
