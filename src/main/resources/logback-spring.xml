<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <include resource="org/springframework/boot/logging/logback/defaults.xml"/>
  <include resource="org/springframework/boot/logging/logback/console-appender.xml"/>

  <!-- Event loops log too, and must never wait for a slow reader of standard output. -->
  <appender name="QUEUED" class="ch.qos.logback.classic.AsyncAppender">
    <neverBlock>true</neverBlock>
    <queueSize>1024</queueSize>
    <appender-ref ref="CONSOLE"/>
  </appender>

  <!-- One line of JSON for each call. CallLogger has a queue and a thread of its own. -->
  <appender name="CALLS" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%msg%n</pattern>
      <charset>UTF-8</charset>
    </encoder>
  </appender>

  <logger name="drover.calls" additivity="false">
    <appender-ref ref="CALLS"/>
  </logger>

  <!-- The process ends right after these lines, before a queue would have been written out. -->
  <logger name="org.springframework.boot" additivity="false">
    <appender-ref ref="CONSOLE"/>
  </logger>

  <root>
    <appender-ref ref="QUEUED"/>
  </root>
</configuration>
