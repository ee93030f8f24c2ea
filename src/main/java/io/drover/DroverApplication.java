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

@SpringBootApplication(proxyBeanMethods = false)
@EnableScheduling
public class DroverApplication {
    public static void main(String[] args) {
        if (args.length > 0 && args[0].equals("train")) {
            System.exit(TrainCommand.run(List.of(args).subList(1, args.length), System.out, System.err));
        }
        if (args.length > 0 && args[0].equals("move-to-postgres")) {
            // With no Spring to set it up, Logback would print everything that Flyway and the pool have to say.
            LoggingSystem.get(DroverApplication.class.getClassLoader())
                    .setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.OFF);
            System.exit(MoveToPostgresCommand.run(
                    List.of(args).subList(1, args.length), new StandardEnvironment(), System.out, System.err));
        }
        // Reactor Netty starts at least four event loops, which on fewer cores only take turns.
        System.getProperties()
                .putIfAbsent(
                        ReactorNetty.IO_WORKER_COUNT,
                        Integer.toString(Runtime.getRuntime().availableProcessors()));
        // The tests look for leaks. Here it would cost a stack trace for one buffer in 128.
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
        // With a heap of 512 MB or less, Netty's default allocator asks the system for every buffer over 16 KB.
        System.getProperties().putIfAbsent("io.netty.allocator.type", "pooled");
        try {
            SpringApplication.run(DroverApplication.class, args);
        } catch (RuntimeException reportedBySpring) {
            System.exit(1);
        }
    }

    /** Only the steady clock is made from this one. Whatever else asks for a clock gets the steady one. */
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
