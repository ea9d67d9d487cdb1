<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cairn</groupId>
    <artifactId>cairn</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>cairn-store-server</artifactId>
  <description>Shards, their commands and their storage.</description>

  <dependencies>
    <dependency>
      <groupId>dev.cairn</groupId>
      <artifactId>cairn-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.cairn</groupId>
      <artifactId>cairn-consensus</artifactId>
    </dependency>
    <dependency>
      <groupId>at.yawk.lz4</groupId>
      <artifactId>lz4-java</artifactId>
    </dependency>
    <dependency>
      <groupId>org.rocksdb</groupId>
      <artifactId>rocksdbjni</artifactId>
    </dependency>
  </dependencies>
</project>
