package io.drover;

import io.drover.config.ConfigFile;
import io.drover.config.ConfigSource;
import io.drover.config.LiveConfig;
import io.drover.limits.MonotonicClock;
import io.drover.routing.task.TrainCommand;
import io.drover.store.MoveToPostgresCommand;
import java.time.Clock;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Fallback;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.scheduling.annotation.EnableScheduling;
import reactor.netty.ReactorNetty;

/** Starts the gateway, or runs the {@code train} or {@code move-to-postgres} command. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableScheduling
public class DroverApplication {
    public static void main(String[] args) {
        if (args.length > 0 && args[0].equals("train")) {
            System.exit(TrainCommand.run(List.of(args).subList(1, args.length), System.out, System.err));
        }
        if (args.length > 0 && args[0].equals("move-to-postgres")) {
            // Spring does not configure logging for this command, so Logback would print all the
            // output of Flyway and the connection pool.
            LoggingSystem.get(DroverApplication.class.getClassLoader())
                    .setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.OFF);
            System.exit(MoveToPostgresCommand.run(
                    List.of(args).subList(1, args.length), new StandardEnvironment(), System.out, System.err));
        }
        // Reactor Netty starts at least four event loops by default, and loops beyond the number of
        // cores only compete for them.
        System.getProperties()
                .putIfAbsent(
                        ReactorNetty.IO_WORKER_COUNT,
                        Integer.toString(Runtime.getRuntime().availableProcessors()));
        // Leak detection is left to the tests. In production it would cost a stack trace for one
        // buffer in 128.
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
        // With a heap of 512 MB or less, Netty's default allocator asks the system for every buffer over 16 KB.
        System.getProperties().putIfAbsent("io.netty.allocator.type", "pooled");
        try {
            SpringApplication.run(DroverApplication.class, args);
        } catch (RuntimeException reportedBySpring) {
            System.exit(1);
        }
    }

    /**
     * The system clock, which only {@code JumpTolerantClock} reads. Other beans that ask for a
     * clock receive the {@code JumpTolerantClock}.
     */
    @Bean
    @Fallback
    Clock systemClock() {
        return Clock.systemUTC();
    }

    @Bean(name = MonotonicClock.NAME, defaultCandidate = false)
    Clock monotonicClock() {
        return new MonotonicClock();
    }

    @Bean
    LiveConfig liveConfig(ObjectProvider<ConfigSource> demo, ConfigurableEnvironment environment) {
        return new LiveConfig(demo.getIfAvailable(() -> ConfigSource.of(ConfigFile.locate(environment))), environment);
    }
}
