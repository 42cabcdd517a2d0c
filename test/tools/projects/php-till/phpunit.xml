<phpunit cacheResult="false">
  <testsuites><testsuite name="till"><directory>tests</directory></testsuite></testsuites>
  <coverage><include><directory>src</directory></include></coverage>
</phpunit>
